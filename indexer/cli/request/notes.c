#include "cli/request/notes.h"

#include "facts/kconfig.h"
#include "query/symbols/names.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"

enum { SUGGESTIONS = 5, SUGGESTION_EFFORT = 1000000, NAMES_MENTIONED = 20 };

static bool suggest_names(struct snapshot *snapshot, const char *name, unsigned roles,
                          GError **error)
{
    unsigned flags = roles == BIT(ROLE_DEF) ? WORD_DEF : WORD_NAME;
    g_autoptr(GPtrArray) names =
        query_suggest(snapshot, name, flags, SUGGESTIONS, SUGGESTION_EFFORT, error);
    if (!names)
        return false;
    snapshot_pause(snapshot);
    if (names->len == 0) {
        message_print("no name '%s' in the index", name);
        return true;
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    message_print("no name '%s' in the index; did you mean %s?", name, list);
    return true;
}

/* Tells a name that is misspelt from one that is there, but not in the way that was asked for. */
static bool explain_no_match(struct snapshot *snapshot, const char *name, unsigned roles,
                             GError **error)
{
    g_autoptr(Lookup) anywhere =
        lookup_new(snapshot, &(struct lookup_request){.name = name}, error);
    if (!anywhere)
        return false;
    bool is_known = lookup_files(anywhere)->count > 0;
    if (!is_known)
        return suggest_names(snapshot, name, roles, error);
    snapshot_pause(snapshot);
    message_print("no %s matches; 'sextant refs %s' shows wherever the name occurs",
                  roles == BIT(ROLE_DEF) ? "definition" : "occurrence", name);
    return true;
}

bool notes_explain_mistake(struct snapshot *snapshot, const char *name, bool *is_explained,
                           GError **error)
{
    g_auto(NameMistake) mistake = {0};
    if (name && !query_name_mistake(snapshot, name, SUGGESTION_EFFORT, &mistake, error))
        return false;
    snapshot_pause(snapshot);
    *is_explained = mistake.is_file || mistake.owner;
    if (mistake.is_file) {
        message_print("no name '%s' in the index; that is a file, and 'sextant grep' finds the "
                      "lines that include it",
                      name);
    } else if (mistake.owner) {
        g_ptr_array_add(mistake.close_owners, NULL);
        g_autofree char *list = g_strjoinv(", ", (char **)mistake.close_owners->pdata);
        message_print("no type or namespace '%s' in the index%s%s%s", mistake.owner,
                      *list ? "; did you mean " : "", list, *list ? "?" : "");
    }
    return true;
}

/* Kconfig writes an option without its prefix, and a `compatible` string may have its quotes. */
static bool mention_other_spellings(struct snapshot *snapshot, const char *name, GError **error)
{
    static const char *const forms[][2] = {{OPTION_PREFIX, ""}, {"\"", "\""}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *spelling = g_strconcat(forms[i][0], name, forms[i][1], NULL);
        g_autoptr(file_vector) files =
            snapshot_files_with_word(snapshot, spelling, WORD_NAME, error);
        if (!files)
            return false;
        if (files->count)
            message_print("the index has the name '%s'", spelling);
    }
    return true;
}

bool notes_mention_text(struct snapshot *snapshot, const char *name, const char *const *paths,
                        GError **error)
{
    if (!name)
        return true;
    if (!mention_other_spellings(snapshot, name, error))
        return false;
    g_autoptr(file_vector) files = snapshot_files_with_word(snapshot, name, WORD_IN_TEXT, error);
    if (!files)
        return false;
    VECTOR_KEEP(struct indexed_file, file, files, file->language == LANGUAGE_TEXT);
    files_keep_paths(files, paths);
    files_sort(files);
    if (files->count)
        message_print("'%s' occurs in %zu file%s that %s read only as text, such as %s; 'sextant "
                      "grep -w %s' shows where",
                      name, files->count, message_plural((gint64)files->count),
                      files->count == 1 ? "is" : "are", files->items[0].path, name);
    return true;
}

bool notes_explain_empty(struct session *session, const struct lookup_request *request,
                         struct lookup *lookup, GError **error)
{
    struct snapshot *snapshot = session->snapshot;
    bool is_explained = !session->output.is_terminal || lookup_left_out(lookup);
    return (is_explained || notes_explain_mistake(snapshot, request->name, &is_explained, error)) &&
           (is_explained ||
            explain_no_match(snapshot, lookup_name(lookup), request->roles, error)) &&
           (selector_unknown_owner(lookup_selector(lookup)) ||
            notes_mention_text(snapshot, lookup_name(lookup), request->paths, error));
}

bool notes_explain_unknown(struct session *session, const struct lookup_request *request,
                           bool *is_known, GError **error)
{
    bool is_explained = false;
    g_autoptr(Lookup) lookup = lookup_new(
        snapshot_whole(session->snapshot),
        &(struct lookup_request){request->name, request->at, .entity = 0, .files_max = 1}, error);
    if (!lookup || !notes_explain_mistake(session->snapshot, request->name, &is_explained, error))
        return false;
    *is_known = !is_explained && (lookup_files(lookup)->count || lookup_is_too_large(lookup));
    return *is_known || is_explained ||
           suggest_names(session->snapshot, lookup_name(lookup), 0, error);
}

void notes_mention_names(const char *what, const GPtrArray *names)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, NAMES_MENTIONED); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > NAMES_MENTIONED)
        g_string_append_printf(text, " and %u more", names->len - NAMES_MENTIONED);
    if (names->len)
        message_print("%s: %s", what, text->str);
}

void notes_mention_unsure(size_t count, bool takes_resolved)
{
    if (count)
        message_print("%zu unsure: %s may mean another symbol; %s--resolved leaves %s out", count,
                      count == 1 ? "it" : "they", takes_resolved ? "" : "refs ",
                      count == 1 ? "it" : "them");
}

void notes_mention_assumed(size_t left_out, bool is_unsettled)
{
    if (left_out)
        message_print("%zu left out by --assume", left_out);
    if (is_unsettled)
        message_print("the search for includers stopped at its limit, so some headers stay in");
}
