#include "cli/request/name_request.h"

#include "cli/output/paths.h"
#include "cli/request/filters.h"
#include "facts/crash_frame.h"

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
    if (!g_regex_match_simple("[^:]:[0-9]+:?$", place, G_REGEX_RAW, 0))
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
