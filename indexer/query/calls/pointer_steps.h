/* Reads the steps at all occurrences of one name. Private to pointers.h. */
#ifndef SEXTANT_QUERY_CALLS_POINTER_STEPS_H
#define SEXTANT_QUERY_CALLS_POINTER_STEPS_H

#include "query/calls/pointers.h"

struct pointers {
    struct snapshot *snapshot;
    struct target *target;
    GHashTable *incoming, *flows; /* address_step_vector, by pointer_key */
    bool is_nested;               /* one search runs within another, and then starts no third */
    size_t files_left;
    GMutex lock; /* guards the strings */
    GStringChunk *strings;
};

struct step_reader {
    /* Appends the steps at an occurrence, with their offsets. Runs on any thread. */
    void (*read)(const struct step_reader *reader, struct source *source, const struct hit *hit,
                 address_step_vector *steps);
    struct pointers *pointers;
    uint64_t pointer;
    enum incoming_kind reason;
    bool is_by_spelling; /* of the lookup at hand */
    size_t files_left;
    bool is_cut; /* some lookup had more files than that, and was passed over */
};

/* Appends the steps at whatever `request` finds. */
bool steps_read(struct step_reader *reader, struct lookup_request request,
                address_step_vector *steps, GError **error);

/* The lookup of a symbol's occurrences; it borrows from it. */
struct lookup_request steps_request(const struct symbol *symbol, enum role role, unsigned access);

struct reached_pointer {
    struct address_step by; /* the first step that led to it */
    bool is_unsure;         /* every way there is */
};
DEFINE_VECTOR(pointer_queue, struct reached_pointer)

/* Passes the doubt of a pointer on to its next step. False if that has one of its own: two guesses
 * in a row would join most of the tables of a tree. */
static inline bool step_joins(struct address_step *step, struct reached_pointer from)
{
    bool is_second_guess = step->is_unsure && from.is_unsure;
    step->is_unsure |= from.is_unsure;
    return !is_second_guess;
}

/* Adds the pointer that `step` names, unless it is there. False if there is no room. */
bool pointer_queue_add(pointer_queue *queue, const struct address_step *step, bool is_unsure);

#endif
