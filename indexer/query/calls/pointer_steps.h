/* Reads the steps at all occurrences of one name. Private to pointers.h. */
#ifndef SEXTANT_QUERY_CALLS_POINTER_STEPS_H
#define SEXTANT_QUERY_CALLS_POINTER_STEPS_H

#include "query/calls/pointers.h"

struct pointers {
    struct snapshot *snapshot;
    struct target *target;
    GHashTable *inflows, *flows; /* address_step_vector, by the id of a holder */
    size_t files_left;
    GMutex lock; /* guards the strings */
    GStringChunk *strings;
};

struct step_reader {
    /* Appends the steps at an occurrence, with their offsets. Runs on any thread. */
    void (*read)(const struct step_reader *reader, struct source *source, const struct hit *hit,
                 address_step_vector *steps);
    struct pointers *pointers;
    uint64_t holder;
    enum inflow_kind reason;
    bool is_by_spelling; /* of the lookup at hand */
    size_t files_left;
    bool is_cut; /* some lookup had more files than that, and was passed over */
};

/* Appends the steps at whatever `request` finds. */
bool steps_read(struct step_reader *reader, struct lookup_request request,
                address_step_vector *steps, GError **error);

/* The lookup of a symbol's occurrences; it borrows from it. */
struct lookup_request steps_request(const struct symbol *symbol, enum role role, unsigned access);

/* A holder in a search, which was reached by an unsure step or not. */
struct reached_holder {
    struct address_step by;
    bool is_unsure;
};
DEFINE_VECTOR(holder_queue, struct reached_holder)

/* Adds the holder that `step` names, unless it is there. False if there is no room. */
bool holder_queue_add(holder_queue *queue, const struct address_step *step, bool is_unsure);

#endif
