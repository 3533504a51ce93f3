/* Calls that reach another method than the one that they name, or that name none. */
#include "facts/name.h"
#include "resolve/calls/calls.h"
#include "resolve/meaning.h"
#include "snapshot/files.h"

#define DELETE "delete"

static bool is_cxx(struct source *source)
{
    return source_snapshot(source) && language_is_cxx(source_language(source));
}

void resolve_descendants(struct source *source, const struct hit *hit, symbol_vector *definitions)
{
    definitions->count = 0;
    if (hit->role == ROLE_REF || hit->binding != NONE || !is_cxx(source))
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct declarations own = meaning_of_hit(resolver, hit).found;
    struct declarations all = own.count ? descendants_of(resolver, own.items[0]) : own;
    FOREACH_DECLARATION (each, all) {
        resolver_restart(resolver);
        struct declarations found = definitions_of(resolver, each);
        FOREACH_DECLARATION (definition, found)
            *vector_push(definitions) = symbol_of(resolver, definition);
    }
    question_end(resolver, source, source_late_error(source));
}

void resolve_overriders(struct source *source, const struct hit *call, symbol_vector *overriders)
{
    overriders->count = 0;
    if (call->qualifier.length || !is_cxx(source))
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct meaning meaning = meaning_of_hit(resolver, call);
    struct declarations found =
        call_overriders(tokens_at(resolver, resolver->origin, call->offset), 0, &meaning);
    FOREACH_DECLARATION (each, found)
        *vector_push(overriders) = symbol_of(resolver, each);
    question_end(resolver, source, source_late_error(source));
}

static void find_keywords(struct source *source, struct span span, u32_vector *offsets)
{
    struct slice text = source_range(source, span.start, span.end - span.start);
    const char *end = text.data + text.length;
    for (const char *at = text.data;
         at && (at = memmem(at, (size_t)(end - at), DELETE, strlen(DELETE))); at++)
        if ((at == text.data || !is_name_byte(at[-1])) && at + strlen(DELETE) < end &&
            !is_name_byte(at[strlen(DELETE)]))
            *vector_push(offsets) = span.start + (uint32_t)(at - text.data);
    VECTOR_KEEP(uint32_t, offset, offsets, !source_span_at(source, *offset));
}

void resolve_deletions(struct source *source, struct span span, deletion_vector *deletions)
{
    deletions->count = 0;
    g_autoptr(u32_vector) offsets = u32_vector_new();
    if (is_cxx(source))
        find_keywords(source, span, offsets);
    if (!offsets->count)
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    VECTOR_FOREACH (const uint32_t, offset, offsets) {
        resolver_restart(resolver);
        resolver->origin_offset = *offset;
        struct tokens *tokens = tokens_at(resolver, resolver->origin, *offset);
        struct declarations overriders = {0};
        struct declaration *named =
            text_at_is(tokens, -1, "operator") ? NULL : destructor_called(tokens, 0, &overriders);
        if (!named)
            continue;
        struct symbol destructor = symbol_of(
            resolver, origins_of(resolver, declarations_of_one(resolver, named)).items[0]);
        *vector_push(deletions) = (struct deletion){*offset, strlen(DELETE), destructor, NULL};
        FOREACH_DECLARATION (each, overriders)
            *vector_push(deletions) = (struct deletion){
                *offset, strlen(DELETE), symbol_of(resolver, each), destructor.qualified_name};
    }
    question_end(resolver, source, source_late_error(source));
}

file_vector *resolve_deleting_files(struct snapshot *snapshot, GError **error)
{
    file_vector *files = snapshot_files_with_word(snapshot, DELETE, WORD_IN_TEXT, error);
    if (!files)
        return NULL;
    VECTOR_KEEP(struct indexed_file, file, files,
                language_is_c_family(file->language) && file->language != LANGUAGE_C);
    files_sort(files);
    return files;
}
