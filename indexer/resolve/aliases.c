/* The other names of a symbol, which a search for its references must look for too:
 *
 *     from net import get as fetch            import Table from "./grid"
 */
#include "preproc/include_graph.h"
#include "resolve/selector_parts.h"
#include "util/path.h"

enum { NAMES_MAX = 256, REEXPORTS_MAX = 4 };

void selector_add_name(struct selector *selector, const char *name)
{
    if (strcmp(name, selector->name.name) != 0 && selector->other_names->len < NAMES_MAX &&
        !g_ptr_array_find_with_equal_func(selector->other_names, name, g_str_equal, NULL))
        g_ptr_array_add(selector->other_names,
                        g_string_chunk_insert_const(selector->strings, name));
}

static void follow_default(struct selector *selector, struct resolver *resolver,
                           const struct code_file *file, int depth);

static void follow_clause(struct selector *selector, struct resolver *resolver,
                          struct file_clause *clause, int depth)
{
    const char *bound = clause->bound.text;
    if (bound && strcmp(bound, selector->name.name) == 0)
        return;
    resolver_restart(resolver);
    if (!selector_has_any(selector, resolver, clause_referent(resolver, clause).found))
        return;
    if (bound && strcmp(bound, "default") != 0)
        selector_add_name(selector, bound);
    else if (depth < REEXPORTS_MAX)
        follow_default(selector, resolver, clause->file, depth + 1);
}

/* Each importer of a default export names it as it likes. */
static void follow_default(struct selector *selector, struct resolver *resolver,
                           const struct code_file *file, int depth)
{
    g_autofree char *path = g_strdup(file->indexed.path);
    if (g_str_has_prefix(path_name(path), "index.") && strchr(path, '/'))
        *strrchr(path, '/') = '\0';
    else if (strchr(path_name(path), '.'))
        *strrchr(path, '.') = '\0';
    g_autoptr(file_vector) importers =
        resolver->error ? NULL
                        : possible_includers(resolver->snapshot, path, SIZE_MAX, &resolver->error);
    for (size_t i = 0; importers && i < importers->count; i++) {
        if (import_rule_of(importers->items[i].language)->family != file_rule(file)->family)
            continue;
        struct code_file *importer = resolver_file(resolver, &importers->items[i]);
        for (enum module_clause_kind kind = CLAUSE_IMPORT; kind <= CLAUSE_EXPORT_MODULE; kind++)
            for (struct file_clause *clause = clauses_of_kind(resolver, importer, kind); clause;
                 clause = clause->next_of_kind)
                if (clause->from && clause->bound.text &&
                    (kind == CLAUSE_IMPORT_MODULE || kind == CLAUSE_IMPORT_DEFAULT ||
                     kind == CLAUSE_EXPORT_MODULE || g_strcmp0(clause->last.text, "default") == 0))
                    follow_clause(selector, resolver, clause, depth);
    }
}

static void follow_name(struct selector *selector, struct resolver *resolver, const char *name)
{
    static const enum module_clause_kind kinds[] = {CLAUSE_IMPORT, CLAUSE_EXPORT,
                                                    CLAUSE_EXPORT_DEFAULT, CLAUSE_EXPORT_VALUE};
    VECTOR_FOREACH (const struct indexed_file, indexed, files_with(resolver, name, WORD_NAME)) {
        if (!(selector->languages & language_family(indexed->language)) ||
            import_rule_of(indexed->language)->style == IMPORT_BY_NOTHING)
            continue;
        struct code_file *file = resolver_file(resolver, indexed);
        for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
            for (struct file_clause *clause = clauses_of_kind(resolver, file, kinds[i]); clause;
                 clause = clause->next_of_kind)
                if (clause->last.text == name && clause->bound.text != name)
                    follow_clause(selector, resolver, clause, 0);
    }
}

void selector_find_aliases(struct selector *selector, struct resolver *resolver)
{
    follow_name(selector, resolver, resolver_intern(resolver, slice_of(selector->name.name)));
    for (guint i = 0; i < selector->other_names->len; i++)
        follow_name(selector, resolver,
                    resolver_intern(resolver, slice_of(selector->other_names->pdata[i])));
}
