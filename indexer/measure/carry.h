/* Carries an import's counts from the text that was measured onto a later one. */
#ifndef SEXTANT_MEASURE_CARRY_H
#define SEXTANT_MEASURE_CARRY_H

#include "measure/fingerprint.h"

struct carried_function {
    uint32_t old_definition;
    uint32_t definition, line; /* NONE and 0 if it is gone */
    bool is_changed;           /* or gone */
};

/* Zero is empty. */
struct carry {
    u32_vector lines;                          /* by old line less one: the new line, or 0 */
    VECTOR(struct carried_function) functions; /* in order of old_definition */
    u32_vector changed; /* the definitions in the new text that are changed or new, in order */
};

/* A function that has not changed is found wherever it has moved in the file. The other lines are
 * compared by git; if that cannot be run, fewer of them are found. */
void carry_between(struct carry *carry, const struct fingerprint *old,
                   const struct fingerprint *new);
void carry_release(struct carry *carry);

/* 0 if the line has changed or is gone. */
uint32_t carry_line(const struct carry *carry, uint32_t line);

/* What became of the function with that `definition`; if that is NONE, of the one on `line`. */
struct carried_function carry_function(const struct carry *carry, uint32_t definition,
                                       uint32_t line);

/* Of a definition in the new text. */
bool carry_is_changed(const struct carry *carry, uint32_t definition);

/* Each moves a record onto the new text, and drops what has no place there. Coverage keeps its
 * stale functions, marked so. */
void carry_coverage(const struct carry *carry, struct coverage_record *record);
void carry_heat(const struct carry *carry, struct heat_record *record);

#endif
