/* A macro that heads a function may paste its name together, so that the symbol `lib_print` is the
 * body after `LIBRARY_FUNCTION(print)`. */
#include "resolve/compiled/search.h"
#include "resolve/meaning.h"

/* Reports each body that the name `end` heads, if its macro makes the whole symbol of that. */
static void search_heads(struct compiled_search *search, struct resolver *resolver, size_t symbol,
                         const char *end)
{
    const char *whole = resolver_intern(resolver, slice_of(search->request->symbols[symbol].text));
    VECTOR_FOREACH (const struct indexed_file, file,
                    files_with(resolver, end, WORD_NON_MEMBER_DEF)) {
        struct declarations own =
            file->flags & WORD_FEEDS_MACRO
                ? file_name(resolver, resolver_file(resolver, file), end)->declarations
                : (struct declarations){0};
        FOREACH_DECLARATION (head, own) {
            struct declaration made = {head->file, whole, .offset = head->offset,
                                       .kind = KIND_FUNCTION};
            resolver_restart(resolver);
            if (head->is_inferred)
                find_expansion(resolver, &made);
            if (!made.expansion || !search_load(search, file))
                continue;
            search->is_found[symbol] = true;
            search->request->on_found(
                &(struct compiled_function){symbol, search->source,
                                            source_function_at(search->source, head->offset),
                                            FIT_EXACTLY, false},
                search->request->data);
        }
    }
}

void search_made_functions(struct compiled_search *search)
{
    for (size_t i = 0; i < search->request->count && !search->error; i++) {
        const char *at = search->is_found[i] ? NULL : search->request->symbols[i].text;
        if (!at || strpbrk(at, " (:.") || g_str_has_prefix(at, "_Z"))
            continue;
        struct resolver *resolver = question_begin(search->snapshot, NULL);
        while (!search->is_found[i] && (at = strchr(at, '_')) && *++at)
            search_heads(search, resolver, i, resolver_intern(resolver, slice_of(at)));
        question_end(resolver, NULL, search->error ? NULL : &search->error);
    }
}
