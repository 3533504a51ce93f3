/* What the readers of build files share. They make no tokens: each walks the text once, and
 * records names and spans in order of offset. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_BUILDFILES_RECORDER_H
#define SEXTANT_EXTRACT_BUILDFILES_RECORDER_H

#include "extract/scan/characters.h"
#include "extract/scan/literals.h"

#define RECORDER_DEPTH_MAX 256

struct scope_mark {
    uint32_t occurrence; /* the first one after the mark */
    bool opens;
};

/* Zero, but for `analysis`, starts a file. */
struct recorder {
    struct analysis *analysis;
    u32_vector open_arms; /* outermost first; NONE for one that is too deep */
    VECTOR(struct scope_mark) scope_marks;
};

static inline struct slice slice_between(const char *start, const char *end)
{
    return (struct slice){start, (size_t)(end - start)};
}

static inline uint32_t offset_in(const struct analysis *analysis, const char *at)
{
    return (uint32_t)(at - analysis->text.data);
}

/* Past blanks and spliced line ends, but not past `end`. */
const char *skip_blanks(const char *at, const char *end);

/* `end` less the white space before it. */
const char *trim_end(const char *start, const char *end);

/* The first line end from `at` on, or the end of the text. With `splices`, a backslash before a
 * line end continues the line. */
const char *find_line_end(const struct analysis *analysis, const char *at, bool splices);

/* Records the name that is `written`, and returns it until the next one is recorded. With
 * record_name_as it is known as `name`, which is copied. Either way, a search finds the words of
 * what is written. */
struct occurrence *record_name(struct analysis *analysis, struct slice written, enum role role,
                               enum kind kind);
struct occurrence *record_name_as(struct analysis *analysis, struct slice written,
                                  struct slice name, enum role role, enum kind kind);

/* Literal text, as a string without the white space around it. */
void record_text(struct analysis *analysis, const char *start, const char *end);

void record_keyword(struct analysis *analysis, struct slice word);

/* Starts the region of a definition, and returns its index. It ends with the name until
 * region_end says otherwise; that accepts NONE. */
uint32_t region_begin(struct analysis *analysis, const char *start, const struct occurrence *name);
void region_end(struct analysis *analysis, uint32_t region, const char *end);

/* Starts a conditional block at `start`, or the next arm of the innermost one, whose last arm ends
 * at `end`. An empty `test` is none. An arm or an end with no block is ignored. */
void recorder_if(struct recorder *recorder, const char *start, struct slice test);
void recorder_else(struct recorder *recorder, const char *end, const char *start,
                   struct slice test);
void recorder_endif(struct recorder *recorder, const char *end);

/* Gives the innermost open arm its test. */
void recorder_set_test(struct recorder *recorder, struct slice test);

/* Arguments and locals that are defined in a scope are bound to their uses by recorder_finish. A
 * local that is defined again is written to instead. */
void recorder_open_scope(struct recorder *recorder);
void recorder_close_scope(struct recorder *recorder);

/* Ends what is still open, and frees what the recorder holds. */
void recorder_finish(struct recorder *recorder);

#endif
