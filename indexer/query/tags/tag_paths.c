/* The questions of tag.h about paths, which are matched with a slash before them. */
#include "query/symbols/names.h"
#include "query/tags/tag_parts.h"
#include "query/text/regex.h"
#include "snapshot/files.h"

static struct regex *compile(const struct tag_request *request, GError **error)
{
    g_autofree char *plain = tag_expression(request);
    g_autoptr(GString) expression = g_string_new(plain);
    if (plain[0] == '^' && plain[1] != '/')
        g_string_insert_c(expression, 1, '/');
    return regex_new(expression->str, request->ignores_case ? REGEX_IGNORE_CASE : 0, NULL, error);
}

bool tags_of_paths(struct snapshot *snapshot, const struct tag_request *request, GError **error)
{
    struct regex *regex = compile(request, error);
    g_autoptr(file_vector) files = regex ? snapshot_files(snapshot, request->folder, error) : NULL;
    if (files)
        tag_arrange_files(request, request->files, files);
    g_autoptr(RegexMatcher) matcher = regex_matcher_new(0);
    g_autoptr(GString) subject = g_string_new("/");
    size_t skipped = strlen(request->folder);
    bool goes_on = files != NULL;
    for (size_t i = 0; goes_on && i < files->count; i++) {
        struct tag tag = {.path = files->items[i].path, .line = 1};
        g_string_append(g_string_truncate(subject, 1), tag.path + skipped);
        struct regex_match match = {0};
        bool is_found = regex_find(regex, matcher, slice_of(subject->str), 0, &match);
        tag.start = (uint32_t)(skipped + MAX(match.start, 1) - 1);
        tag.length = (uint32_t)(MAX(match.end, 1) - MAX(match.start, 1));
        goes_on = !regex_gave_up(matcher) &&
                  (is_found == request->is_inverted || request->visit(&tag, request->data));
    }
    bool ok = files && (!regex_gave_up(matcher) ||
                        fail(error, ERROR_INVALID, "the pattern takes too many steps"));
    regex_free(regex);
    return ok;
}

static void add_ends(const struct tag_request *request, const char *path, enum path_part part,
                     GPtrArray *ends)
{
    g_autofree char *subject = g_strconcat("/", path, NULL);
    char *(*find)(const char *, const char *) = request->ignores_case ? strcasestr : strstr;
    for (const char *at = find(subject, request->pattern), *next; at; at = next) {
        next = part == PATH_PART_FIRST ? NULL : find(at + 1, request->pattern);
        if (part != PATH_PART_LAST || !next)
            g_ptr_array_add(ends, g_strdup(at));
    }
}

GPtrArray *tags_complete_path(struct snapshot *snapshot, const struct tag_request *request,
                              enum path_part part, GError **error)
{
    g_autoptr(file_vector) files = snapshot_files(snapshot, "", error);
    if (!files)
        return NULL;
    tag_arrange_files(&(struct tag_request){.folder = ""}, request->files, files);
    GPtrArray *ends = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].path;
        if (*request->pattern)
            add_ends(request, path, part, ends);
        else
            g_ptr_array_add(ends, g_strdup(path));
    }
    names_sort_unique(ends);
    return ends;
}
