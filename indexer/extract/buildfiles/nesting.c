#include "extract/buildfiles/nesting.h"

#include "extract/scan/locals.h"
#include "extract/scan/text.h"

static void open_arm(struct nesting *nesting, const char *start, struct slice test,
                     uint32_t previous)
{
    struct analysis *analysis = nesting->analysis;
    if (nesting->open_arms.count >= NESTING_DEPTH_MAX) {
        analysis->limit = "a block nested more than " G_STRINGIFY(
            NESTING_DEPTH_MAX) " deep is not recorded as a condition";
        *vector_push(&nesting->open_arms) = NONE;
        return;
    }
    *vector_push(&nesting->open_arms) = (uint32_t)analysis->conditions.count;
    *vector_push(&analysis->conditions) = (struct condition){
        .start = offset_in(analysis, start), .expression = NONE, .previous = previous};
    nesting_set_test(nesting, test);
}

void nesting_if(struct nesting *nesting, const char *start, struct slice test)
{
    open_arm(nesting, start, test, NONE);
}

void nesting_else(struct nesting *nesting, const char *end, const char *start, struct slice test)
{
    if (!nesting->open_arms.count)
        return;
    uint32_t previous = *vector_last(&nesting->open_arms);
    nesting_endif(nesting, end);
    open_arm(nesting, start, test, previous);
}

void nesting_endif(struct nesting *nesting, const char *end)
{
    u32_vector *open = &nesting->open_arms;
    uint32_t arm = open->count ? open->items[--open->count] : NONE;
    if (arm != NONE)
        nesting->analysis->conditions.items[arm].end = offset_in(nesting->analysis, end);
}

void nesting_set_test(struct nesting *nesting, struct slice test)
{
    uint32_t arm = nesting->open_arms.count ? *vector_last(&nesting->open_arms) : NONE;
    if (arm != NONE && test.length)
        nesting->analysis->conditions.items[arm].expression =
            word_table_intern_copy(&nesting->analysis->words, test);
}

void nesting_open_scope(struct nesting *nesting)
{
    *vector_push(&nesting->scope_marks) =
        (struct scope_mark){(uint32_t)nesting->analysis->occurrences.count, true};
}

void nesting_close_scope(struct nesting *nesting)
{
    *vector_push(&nesting->scope_marks) =
        (struct scope_mark){(uint32_t)nesting->analysis->occurrences.count, false};
}

static void bind(struct locals *locals, struct occurrence *name)
{
    if (name->role == ROLE_REF && name->kind == KIND_UNKNOWN && name->access != ACCESS_CALL) {
        locals_refer(locals, name);
    } else if (name->kind == KIND_LOCAL && locals_refer(locals, name)) {
        name->role = ROLE_REF;
        name->access = ACCESS_WRITE;
    } else if (name->kind == KIND_LOCAL || name->kind == KIND_ARGUMENT) {
        locals_define(locals, name, name->kind);
    }
}

static void bind_scopes(struct nesting *nesting)
{
    struct locals locals = {0};
    u32_vector starts = {0};
    size_t at = 0;
    VECTOR_FOREACH (const struct scope_mark, mark, &nesting->scope_marks) {
        for (; starts.count && at < mark->occurrence; at++)
            bind(&locals, &nesting->analysis->occurrences.items[at]);
        at = mark->occurrence;
        if (mark->opens)
            *vector_push(&starts) = (uint32_t)locals.open.count;
        else if (starts.count)
            locals_close(&locals, starts.items[--starts.count]);
    }
    vector_release(&starts);
    locals_release(&locals);
}

void nesting_finish(struct nesting *nesting)
{
    struct slice text = nesting->analysis->text;
    while (nesting->open_arms.count)
        nesting_endif(nesting, slice_end(text));
    nesting_close_scope(nesting);
    bind_scopes(nesting);
    vector_release(&nesting->open_arms);
    vector_release(&nesting->scope_marks);
}
