#include "cli/request/name_lookup.h"

#include "cli/output/listing.h"
#include "cli/output/paths.h"
#include "cli/request/filters.h"
#include "facts/crash_frame.h"
#include "facts/kconfig.h"
#include "query/symbols/lookup_order.h"
#include "query/symbols/names.h"
#include "snapshot/narrowing.h"

enum { SUGGESTIONS = 5, SUGGESTION_EFFORT = 1000000, NAMES_MENTIONED = 20 };

/* Cuts ":NUMBER" off the end of `text`. A file's name may hold colons too. */
static bool cut_number(char *text, uint32_t *number)
{
    char *colon = strrchr(text, ':');
    guint64 value;
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 1, UINT32_MAX, &value, NULL))
        return false;
    *colon = '\0';
    *number = (uint32_t)value;
    return true;
}

/* Fills `request->at`, whose path lasts as long as `*file`, a list that the caller frees. */
static bool parse_place(struct snapshot *snapshot, const char *place,
                        struct lookup_request *request, file_vector **file, GError **error)
{
    g_autofree char *typed = g_strdup(place);
    if (g_str_has_suffix(typed, ":")) /* as compilers and grep print a place */
        typed[strlen(typed) - 1] = '\0';
    if (!cut_number(typed, &request->at.line) || g_str_has_suffix(typed, ":0"))
        return fail(error, ERROR_INVALID,
                    "--at needs FILE:LINE[:COLUMN], with numbers from 1, but got '%s'", place);
    uint32_t last = request->at.line;
    if (cut_number(typed, &request->at.line))
        request->at.column = last;
    *file = paths_find_file(snapshot, typed, error);
    if (*file)
        request->at.path = (*file)->items[0].path;
    return *file != NULL;
}

bool name_request_read(struct name_request *named, struct snapshot *snapshot,
                       const struct arguments *arguments, GError **error)
{
    struct lookup_request *request = &named->request;
    const char *place = arguments_value(arguments, OPTION_AT);
    named->name = arguments->operand ? crash_frame_symbol(arguments->operand) : NULL;
    request->name = named->name ? named->name : arguments->operand;
    request->only_precise = arguments_have(arguments, OPTION_PRECISE);
    request->only_resolved = arguments_have(arguments, OPTION_RESOLVED);
    bool ok = filters_kinds(arguments, &request->kinds, error) &&
              filters_access(arguments, &request->access, error) &&
              filters_paths(arguments, snapshot, &named->paths, error) &&
              (!place || parse_place(snapshot, place, request, &named->file, error)) &&
              filters_assumed(arguments, snapshot, &named->assumed, error);
    request->paths = (const char *const *)named->paths;
    request->assumed = (const char *const *)named->assumed;
    return ok;
}

bool name_request_take_place(struct name_request *named, struct snapshot *snapshot, GError **error)
{
    const char *place = named->request.name;
    if (!g_regex_match_simple("[^:]:[0-9]+$", place, G_REGEX_RAW, 0))
        return true;
    named->request.name = NULL;
    return parse_place(snapshot, place, &named->request, &named->file, error);
}

void name_request_clear(struct name_request *named)
{
    g_clear_pointer(&named->name, g_free);
    g_clear_pointer(&named->file, file_vector_free);
    g_clear_pointer(&named->paths, g_strfreev);
    g_clear_pointer(&named->assumed, g_strfreev);
}

static bool mention_addresses(struct session *session, const struct lookup_request *request,
                              GError **error)
{
    size_t count;
    if (!lookup_count_escapes(session->snapshot, request, &count, error))
        return false;
    if (count && session_flush(session))
        message_print("%zu more use%s the address; add --access address to see %s", count,
                      count == 1 ? " takes" : "s take", count == 1 ? "it" : "them");
    return true;
}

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

bool name_lookup_explain_mistake(struct snapshot *snapshot, const char *name, bool *is_explained,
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

bool name_lookup_mention_text(struct snapshot *snapshot, const char *name, const char *const *paths,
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

bool name_lookup_explain(struct session *session, const struct lookup_request *request,
                         struct lookup *lookup, GError **error)
{
    struct snapshot *snapshot = session->snapshot;
    bool is_explained = !session->output.is_terminal || lookup_left_out(lookup);
    return (is_explained ||
            name_lookup_explain_mistake(snapshot, request->name, &is_explained, error)) &&
           (is_explained ||
            explain_no_match(snapshot, lookup_name(lookup), request->roles, error)) &&
           (selector_unknown_owner(lookup_selector(lookup)) ||
            name_lookup_mention_text(snapshot, lookup_name(lookup), request->paths, error));
}

bool name_lookup_explain_unknown(struct session *session, const struct lookup_request *request,
                                 bool *is_known, GError **error)
{
    bool is_explained = false;
    g_autoptr(Lookup) lookup = lookup_new(
        snapshot_whole(session->snapshot),
        &(struct lookup_request){request->name, request->at, .entity = 0, .files_max = 1}, error);
    if (!lookup ||
        !name_lookup_explain_mistake(session->snapshot, request->name, &is_explained, error))
        return false;
    *is_known = !is_explained && (lookup_files(lookup)->count || lookup_is_too_large(lookup));
    return *is_known || is_explained ||
           suggest_names(session->snapshot, lookup_name(lookup), 0, error);
}

void name_lookup_mention_names(const char *what, const GPtrArray *names)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, NAMES_MENTIONED); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > NAMES_MENTIONED)
        g_string_append_printf(text, " and %u more", names->len - NAMES_MENTIONED);
    if (names->len)
        message_print("%s: %s", what, text->str);
}

void name_lookup_mention_unsure(size_t count, bool takes_resolved)
{
    if (count)
        message_print("%zu unsure: %s may mean another symbol; %s--resolved leaves %s out", count,
                      count == 1 ? "it" : "they", takes_resolved ? "" : "refs ",
                      count == 1 ? "it" : "them");
}

void name_lookup_mention_assumed(size_t left_out, bool is_unsettled)
{
    if (left_out)
        message_print("%zu left out by --assume", left_out);
    if (is_unsettled)
        message_print("the search for includers stopped at its limit, so some headers stay in");
}

static void mention_passed_over(uint64_t languages)
{
    for (enum language language = 0; language < language_count; language++)
        if (languages & BIT(language))
            message_print("--type %s shows other definitions of the name", language_name(language));
}

static void choose_matches(struct source *source, struct hit_range *range, hit_vector *hits,
                           void *lookup)
{
    lookup_hits_in(lookup, source, range, hits);
}

enum exit_status name_lookup_answer(struct session *session, const struct arguments *arguments,
                                    unsigned roles, GError **error)
{
    struct name_request named = {.request.roles = roles};
    g_autoptr(Lookup) lookup = name_request_read(&named, session->snapshot, arguments, error)
                                   ? lookup_new(session->snapshot, &named.request, error)
                                   : NULL;
    if (!lookup) {
        name_request_clear(&named);
        return EXIT_TROUBLE;
    }
    enum exit_status status = listing_print(session, arguments_have(arguments, OPTION_JSON),
                                            lookup_files(lookup), choose_matches, lookup, error);
    if (status == EXIT_NOTHING_FOUND &&
        !name_lookup_explain(session, &named.request, lookup, error))
        status = EXIT_TROUBLE;
    snapshot_pause(session->snapshot);
    if (status == EXIT_DONE && session_flush(session))
        name_lookup_mention_unsure(lookup_unsure(lookup), true);
    if (status != EXIT_TROUBLE)
        mention_passed_over(lookup_passed_over(lookup));
    const char *cut_at = selector_cut_at(lookup_selector(lookup));
    if (status != EXIT_TROUBLE && cut_at && !selector_unknown_owner(lookup_selector(lookup)))
        message_print("the search for definitions that macros make stopped at its limit%s%s",
                      *cut_at ? ", in " : "", cut_at);
    if (status != EXIT_TROUBLE)
        name_lookup_mention_assumed(lookup_left_out(lookup), lookup_is_unsettled(lookup));
    if (status != EXIT_TROUBLE && !mention_addresses(session, &named.request, error))
        status = EXIT_TROUBLE;
    name_request_clear(&named);
    return status;
}
