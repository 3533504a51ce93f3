/* The functions of a profile, each with a number. Private to measure/import/. */
#ifndef SEXTANT_MEASURE_IMPORT_KNOWN_FUNCTIONS_H
#define SEXTANT_MEASURE_IMPORT_KNOWN_FUNCTIONS_H

#include "measure/readers/samples.h"
#include "snapshot/source.h"

/* A definition, or else a name. */
struct known_function {
    const char *name;
    const char *plain_name;  /* unqualified; NULL unless some definition fits */
    const char *path;        /* NULL unless just one does, or the profile names its script */
    const char *search_name; /* for a frame that it fits; NULL where the frame's own name will do */
    uint32_t definition, line, first_line, last_line;
    uint32_t candidates; /* how many fit, where several do */
    bool is_lambda;      /* of the definition, but counted apart */
    bool is_jit;         /* some of its code was made by a JIT compiler */
    bool is_compiled;    /* its language is one that object files are made from */
};

/* Starts zeroed. It owns the strings of its functions. */
struct known_functions {
    VECTOR(struct known_function) list; /* by number */
    struct numbering numbers;
    GStringChunk *strings;
};

/* Each of these gives the number of a function, which it adds unless it is there. */

/* The definition at `extent` of the loaded file. */
uint32_t known_by_definition(struct known_functions *functions, struct source *source,
                             struct extent extent);

/* The symbol of `site`, which so many `candidates` fit. If any does, `one_of_them` is a number. */
uint32_t known_by_name(struct known_functions *functions, const struct samples *samples,
                       const struct site *site, uint32_t candidates, uint32_t one_of_them);

/* Code of the script at `path` that the index has no definition for, such as an anonymous
 * function. */
uint32_t known_by_place(struct known_functions *functions, const struct samples *samples,
                        const struct site *site, const char *path);

void known_functions_release(struct known_functions *functions);

#endif
