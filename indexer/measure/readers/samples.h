/* A profile as it is read, before its names are resolved. Equal stacks are summed as they come. */
#ifndef SEXTANT_MEASURE_READERS_SAMPLES_H
#define SEXTANT_MEASURE_READERS_SAMPLES_H

#include "facts/facts.h"
#include "measure/readers/input.h"
#include "util/numbering.h"

enum site_flag {
    SITE_INLINED = 1,     /* into the frame that calls it */
    SITE_UNQUALIFIED = 2, /* its name is from debug information, and may lack its class */
    SITE_GENERATED = 4,   /* by a JIT compiler, so it is no function of C or C++ */
    SITE_REENTERED = 8,   /* its cost is also part of an outer call of the same function */
    SITE_SCRIPT = 16,     /* its file is the function's own: nothing is inlined from another */
    SITE_LABEL = 32,      /* its name is no function's, but a process's or the profiler's own */
};

#define KERNEL_OBJECT "[kernel.kallsyms]"

/* A place in the profiled program. The strings are numbers from samples_string. */
struct site {
    uint32_t symbol;
    uint32_t file, line; /* NONE and 0 where the profile has no lines */
    uint32_t flags;
    uint32_t object;     /* the program or library, plus one; 0 where it is not known */
    uint32_t first_line; /* of a script's function; 0 where it is not known */
};

/* The innermost frame of a stack. */
struct stack {
    uint32_t caller; /* a stack, or NONE */
    uint32_t site;
    uint64_t cost; /* of the samples that end here */
};

/* What a profile without stacks knows of a call. */
struct call {
    uint32_t from, to; /* sites */
    uint64_t cost;
};

struct samples {
    const char *wanted_event; /* borrowed; NULL for the first in the file */
    char *event;              /* the one that was read */
    char *unit;               /* what the costs count; NULL where the event's name says it */
    char *machine;            /* the processor, as `uname -m` names it; NULL if it is not told */
    GHashTable *other_events; /* a set of names */
    uint64_t cost;
    bool has_only_calls;
    GPtrArray *strings;
    VECTOR(struct site) sites;
    VECTOR(struct stack) stacks;
    VECTOR(struct call) calls;
    GHashTable *string_numbers;
    struct numbering origin_numbers, site_numbers, stack_numbers, call_numbers;
};

void samples_init(struct samples *samples, const char *wanted_event);
void samples_release(struct samples *samples);

/* Each gives the number of a thing, and adds the thing if it is new. */
uint32_t samples_string(struct samples *samples, const char *string);
uint32_t samples_site(struct samples *samples, struct site site);
uint32_t samples_stack(struct samples *samples, uint32_t caller, struct site site);

void samples_charge(struct samples *samples, uint32_t stack, uint64_t cost);
void samples_add_call(struct samples *samples, struct site from, struct site to, uint64_t cost);

/* Whether `event` is the one to read. Costs of different events cannot be added up. */
bool samples_accept_event(struct samples *samples, const char *event);

/* The readers; input_check tells how it went. */
void perf_read(struct input *input, struct samples *samples);
void folded_read(struct input *input, struct samples *samples);
void callgrind_read(struct input *input, struct samples *samples);
void cpuprofile_read(struct input *input, struct samples *samples);
void pprof_read(struct input *input, struct samples *samples);

/* Keeps the processor, if the line is the one of perf's `--header` that names it. */
void perf_read_comment(struct samples *samples, const char *line);

/* Whether a file's first lines, less comments and blank ones, are of that format. `second` may be
 * NULL. */
bool perf_starts_with(const char *first, const char *second);
bool folded_is_stack(const char *line);

/* The same for its first bytes. */
bool pprof_starts(struct slice start);

#endif
