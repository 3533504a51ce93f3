/* definitions_compare. */
#include "git/diff.h"
#include "query/changes/definitions.h"

enum likeness { SAME_FILE = 1, SAME_CODE = 2, SAME_SIGNATURE = 4, EXTERNAL = 8 };

/* Several definitions may share a name: overloads, #if arms, and those of different files. These
 * are the ways to tell which became which, from the surest on. */
static const unsigned likenesses[] = {
    SAME_FILE | SAME_CODE,
    SAME_FILE | SAME_SIGNATURE,
    SAME_CODE,
    SAME_FILE,
    SAME_SIGNATURE,
    EXTERNAL,
};

struct pairing_candidate {
    const struct hashed_definition *definition;
    enum side side;
    bool is_paired;
};
DEFINE_VECTOR(pairing_candidate_vector, struct pairing_candidate)

const char *change_kind_name(enum change_kind kind)
{
    static const char *const names[] = {"added", "changed", "removed"};
    return names[kind];
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_candidates(const void *left, const void *right, void *data)
{
    const struct hashed_definition *a = ((const struct pairing_candidate *)left)->definition;
    const struct hashed_definition *b = ((const struct pairing_candidate *)right)->definition;
    unsigned likeness = *(const unsigned *)data;
    int order = strcmp(a->qualified_name, b->qualified_name);
    order = order ? order : compare_numbers(a->kind, b->kind);
    if (!order && (likeness & SAME_FILE))
        order = compare_numbers(a->file, b->file);
    if (!order && (likeness & SAME_CODE))
        order = compare_numbers(a->hash, b->hash);
    if (!order && (likeness & SAME_SIGNATURE))
        order = compare_numbers(a->signature_hash, b->signature_hash);
    return order;
}

static int compare_origins(const void *left, const void *right)
{
    const struct pairing_candidate *a = left, *b = right;
    return a->side != b->side ? compare_numbers(a->side, b->side)
                              : compare_numbers((uintptr_t)a->definition, (uintptr_t)b->definition);
}

/* The old ones of a run of like candidates come first, and each side is in its own order. */
static void pair_run(struct pairing_candidate *run, size_t count, unsigned likeness,
                     definition_change_vector *changes)
{
    size_t olds = 0;
    while (olds < count && run[olds].side == SIDE_OLD)
        olds++;
    /* One that has both moved and changed is known only if nothing else has its name. */
    if (!(likeness & (SAME_FILE | SAME_CODE)) && count != 2)
        return;
    for (size_t i = 0; i < olds && olds + i < count; i++) {
        const struct hashed_definition *old = run[i].definition, *new = run[olds + i].definition;
        if ((likeness & EXTERNAL) && !old->is_external && !new->is_external)
            continue;
        run[i].is_paired = run[olds + i].is_paired = true;
        if (old->hash != new->hash)
            *vector_push(changes) = (struct definition_change){
                CHANGE_CHANGED, old, new, old->signature_hash != new->signature_hash};
    }
}

static void pair_like(pairing_candidate_vector *candidates, unsigned likeness,
                      definition_change_vector *changes)
{
    vector_sort(candidates, compare_origins);
    vector_sort_with(candidates, compare_candidates, &likeness);
    struct pairing_candidate *all = candidates->items;
    for (size_t first = 0, end = 0; first < candidates->count; first = end) {
        while (end < candidates->count &&
               compare_candidates(&all[first], &all[end], &likeness) == 0)
            end++;
        pair_run(&all[first], end - first, likeness, changes);
    }
    VECTOR_KEEP(struct pairing_candidate, candidate, candidates, !candidate->is_paired);
}

static bool is_removal(const struct definition_change *change)
{
    return change->kind == CHANGE_REMOVED;
}

static int compare_places(const void *left, const void *right)
{
    const struct hashed_definition *a = change_subject(left), *b = change_subject(right);
    int order = compare_numbers(a->file, b->file);
    order = order ? order : compare_numbers(a->line, b->line);
    order = order ? order : compare_numbers(is_removal(right), is_removal(left));
    return order ? order : compare_numbers(a->offset, b->offset);
}

void definitions_compare(const hashed_definition_vector *old, const hashed_definition_vector *new,
                         definition_change_vector *changes)
{
    g_autoptr(pairing_candidate_vector) candidates = pairing_candidate_vector_new();
    const hashed_definition_vector *sides[SIDE_COUNT] = {old, new};
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++)
        VECTOR_FOREACH (const struct hashed_definition, definition, sides[side])
            *vector_push(candidates) = (struct pairing_candidate){definition, side, false};
    for (size_t i = 0; i < G_N_ELEMENTS(likenesses); i++)
        pair_like(candidates, likenesses[i], changes);
    VECTOR_FOREACH (const struct pairing_candidate, left, candidates) {
        *vector_push(changes) =
            left->side == SIDE_OLD
                ? (struct definition_change){CHANGE_REMOVED, .old = left->definition}
                : (struct definition_change){CHANGE_ADDED, .new = left->definition};
    }
    vector_sort(changes, compare_places);
}
