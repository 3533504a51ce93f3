/* Misspelt words and names. Of `DBImp::Get`, only the wrong half is corrected. */
#include "facts/typed_name.h"
#include "query/search/term.h"
#include "query/symbols/names.h"

enum { SUGGESTION_LIMIT = 8, SUGGESTION_EFFORT = 4000 };

/* The owners and then the name. The caller frees them with g_strfreev. */
static char **parts_of(const struct term *term)
{
    struct typed_name typed = typed_name_parse(term->clause->text);
    g_autofree char *whole =
        g_strconcat(typed.qualifier, *typed.qualifier ? "::" : "", typed.name, NULL);
    typed_name_release(&typed);
    return g_strsplit(whole, "::", -1);
}

/* Sets `*unused` to the first part that is in no code, or to NULL. */
static bool find_unused(const struct term *term, char **parts, char ***unused, GError **error)
{
    bool ok = true;
    for (*unused = NULL; ok && *parts && !*unused; parts++) {
        u32_vector files = {0};
        ok = search_context_files_with(term->context, *parts, WORD_NAME, &files, error);
        *unused = files.count == 0 && !(*parts)[word_length(*parts)] ? parts : NULL;
        vector_release(&files);
    }
    return ok;
}

struct declared_name {
    bool has_owner, exists;
};

static bool note_any(struct source *source G_GNUC_UNUSED,
                     const struct indexed_file *file G_GNUC_UNUSED,
                     const hit_vector *hits G_GNUC_UNUSED, void *exists,
                     GError **error G_GNUC_UNUSED)
{
    return *(bool *)exists = true;
}

static bool look_up(struct snapshot *snapshot, const char *name, struct declared_name *found,
                    GError **error)
{
    struct lookup_request request = {
        .name = name, .roles = BIT(ROLE_DEF) | BIT(ROLE_DECL), .only_resolved = true};
    g_autoptr(Lookup) lookup = lookup_new(snapshot, &request, error);
    *found = (struct declared_name){.has_owner =
                                        lookup && !selector_unknown_owner(lookup_selector(lookup))};
    return lookup && lookup_visit(lookup, snapshot, note_any, &found->exists, error);
}

/* Replaces `*wrong` with close names, until the whole is a name that exists. */
static bool correct_part(struct snapshot *snapshot, char **parts, char **wrong, GPtrArray *found,
                         GError **error)
{
    g_autoptr(GPtrArray) names = query_suggest(snapshot, *wrong, WORD_GLOBAL_DEF | WORD_DECL,
                                               SUGGESTION_LIMIT, SUGGESTION_EFFORT, error);
    for (guint i = 0; names && i < names->len && !found->len; i++) {
        g_free(*wrong);
        *wrong = g_strdup(names->pdata[i]);
        g_autofree char *whole = g_strjoinv("::", parts);
        struct declared_name declared;
        if (!look_up(snapshot, whole, &declared, error))
            return false;
        if (declared.exists)
            g_ptr_array_add(found, g_steal_pointer(&whole));
    }
    return names != NULL;
}

static GPtrArray *correct_qualified(const struct term *term, char **parts, GError **error)
{
    struct snapshot *snapshot = term->context->snapshot;
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    struct declared_name declared = {0};
    char **wrong;
    if (!find_unused(term, parts, &wrong, error) ||
        (!wrong && !look_up(snapshot, term->clause->text, &declared, error)))
        return NULL;
    if (!wrong)
        wrong = parts + g_strv_length(parts) - (declared.has_owner ? 1 : 2);
    bool ok = declared.exists || correct_part(snapshot, parts, wrong, found, error);
    return ok ? g_steal_pointer(&found) : NULL;
}

const GPtrArray *term_corrections(struct term *term, GError **error)
{
    if (term->corrections)
        return term->corrections;
    g_auto(GStrv) parts = parts_of(term);
    struct search_context *context = term->context;
    bool has_deferred = false;
    term->corrections =
        g_strv_length(parts) > 1
            ? correct_qualified(term, parts, error)
            : query_suggest_briefly(context->snapshot, term->clause->text, term->word_flags,
                                    SUGGESTION_LIMIT, SUGGESTION_EFFORT,
                                    context->is_brief ? &has_deferred : NULL, error);
    context->deferred_steps |= has_deferred ? DEFERRED_CORRECTIONS : 0;
    return term->corrections;
}

bool term_note_typo(struct term *term, GError **error)
{
    struct snapshot *snapshot = term->context->snapshot;
    /* The compiler knows names that are in no code. */
    if (snapshot_has_precision(snapshot) || is_linker_symbol(term->clause->text))
        return true;
    g_auto(GStrv) parts = parts_of(term);
    char **unused;
    bool may_be_pasted = true;
    if (!find_unused(term, parts, &unused, error) ||
        (unused && !resolve_may_be_pasted(snapshot, *unused, &may_be_pasted, error)))
        return false;
    if (!may_be_pasted && !term_corrections(term, error))
        return false;
    term->is_typo = !may_be_pasted && (term->corrections->len > 0 ||
                                       (term->context->deferred_steps & DEFERRED_CORRECTIONS));
    return true;
}
