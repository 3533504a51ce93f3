#include "cli/compat/global_search.h"

#include "cli/compat/global_printer.h"
#include "input/path_list.h"
#include "snapshot/files.h"

#include <stdio.h>
#include <stdlib.h>

struct global_search {
    const struct global_options *options;
    const struct tagged_tree *project;
    struct tag_request request;
    struct global_printer printer;
    char *folder, *near;  /* for the request */
    char *library_folder; /* of the last that had tags, or NULL */
};

static bool read_places(struct global_search *search, GError **error)
{
    const struct global_options *options = search->options;
    search->folder =
        options->scope ? tagged_tree_path(search->project, options->scope, error) : g_strdup("");
    if (!search->folder || (options->near && !(search->near = tagged_tree_path(
                                                   search->project, options->near, error))))
        return false;
    search->request.folder = search->folder;
    search->request.near = search->near;
    return !*search->folder || g_str_has_suffix(search->folder, "/") ||
           fail(error, ERROR_INVALID, "'%s' is not a folder", options->scope);
}

/* The operands and the lines of -L. The caller frees them with g_strfreev. */
static char **typed_files(const struct global_options *options, GError **error)
{
    g_auto(GStrv) listed =
        options->file_list ? path_list_read_any(options->file_list, error) : NULL;
    if (options->file_list && !listed)
        return NULL;
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_strv_builder_addv(files, (const char **)options->files);
    if (listed)
        g_strv_builder_addv(files, (const char **)listed);
    return g_strv_builder_end(files);
}

static bool search_files(struct global_search *search, GError **error)
{
    g_auto(GStrv) files = typed_files(search->options, error);
    for (char **typed = files; typed && *typed; typed++) {
        g_autofree char *path = tagged_tree_path(search->project, *typed, error);
        if (!path || !tags_of_file(search->project->snapshot, &search->request, path, error))
            return false;
    }
    return files != NULL;
}

static bool search_text(struct global_search *search, GError **error)
{
    g_auto(GStrv) files = typed_files(search->options, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **typed = files; typed && *typed; typed++) {
        g_autoptr(GError) problem = NULL;
        g_autofree char *path = tagged_tree_path(search->project, *typed, &problem);
        if (path && *path && !g_str_has_suffix(path, "/"))
            g_strv_builder_add(builder, path);
        else if (problem)
            global_complain("Warning", GLOBAL_DONE, "%s", problem->message);
        else
            global_complain("Warning", GLOBAL_DONE, "'%s' is a folder", *typed);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    bool is_listed = files && (*files || search->options->file_list);
    return files && tags_of_text(search->project->snapshot, &search->request,
                                 is_listed ? (const char *const *)paths : NULL, error);
}

static bool print_words(struct global_search *search, GPtrArray *words)
{
    if (!words)
        return false;
    for (guint i = 0; i < words->len && global_print_word(&search->printer, words->pdata[i]); i++)
        continue;
    g_ptr_array_unref(words);
    return true;
}

static bool search_tree(struct global_search *search, const struct tagged_tree *tree,
                        GError **error)
{
    search->printer.tree = tree;
    return search->options->completes
               ? print_words(search, tags_complete_name(tree->snapshot, &search->request, error))
               : tags_of_names(tree->snapshot, &search->request, error);
}

/* A folder that has no index is passed over, as Global does. */
static bool search_library(struct global_search *search, const char *folder, GError **error)
{
    g_autoptr(GError) problem = NULL;
    struct tag_place place = {.folder = realpath(folder, NULL)};
    place.index_path = place.folder ? tag_files_index(place.folder, &problem) : NULL;
    if (problem && problem->code == ERROR_FOREIGN)
        global_complain("Warning", GLOBAL_DONE, "%s", problem->message);
    struct tagged_tree library = {.is_library = true};
    size_t count = search->printer.count;
    bool ok = !place.index_path || (tagged_tree_open(&library, &place, error) &&
                                    (strcmp(library.root, search->project->root) == 0 ||
                                     search_tree(search, &library, error)));
    if (search->printer.count > count) {
        g_free(search->library_folder);
        search->library_folder = g_steal_pointer(&library.folder);
    }
    search->printer.tree = search->project;
    tagged_tree_close(&library);
    tag_place_clear(&place);
    return ok;
}

static bool search_libraries(struct global_search *search, GError **error)
{
    const char *list = g_getenv("GTAGSLIBPATH");
    if (!list || (search->options->scope && !search->options->completes))
        return true;
    search->request.near = NULL;
    g_auto(GStrv) folders = g_strsplit(list, ":", -1);
    for (char **folder = folders; *folder; folder++)
        if ((search->printer.count == 0 || search->options->searches_all_libraries) &&
            !search_library(search, *folder, error))
            return false;
    return true;
}

static bool choose_class(struct global_search *search, GError **error)
{
    char *colon;
    guint64 line = g_ascii_strtoull(search->options->context, &colon, 10);
    struct snapshot *snapshot = search->project->snapshot;
    g_autofree char *path = tagged_tree_path(search->project, colon + 1, error);
    g_autoptr(file_vector) file = path ? snapshot_file(snapshot, path, error) : NULL;
    return file &&
           (file->count || fail(error, ERROR_NOT_FOUND, "'%s' is not in the index", colon + 1)) &&
           tags_class_at(snapshot, &search->request, path, (uint32_t)MIN(line, UINT32_MAX),
                         &search->request.classes, error);
}

static bool search_names(struct global_search *search, GError **error)
{
    struct tag_request *request = &search->request;
    bool has_context = search->options->context && !search->options->completes;
    if (has_context && !choose_class(search, error))
        return false;
    /* What the project does not define, a library may. */
    if (has_context && request->classes == TAG_SYMBOL) {
        request->classes = TAG_DEFINITION;
        bool ok = search_libraries(search, error);
        if (!ok || search->printer.count)
            return ok;
        request->classes = TAG_SYMBOL;
        request->near = search->near;
    }
    return search_tree(search, search->project, error) &&
           (request->classes != TAG_DEFINITION || search_libraries(search, error));
}

static bool answer(struct global_search *search, GError **error)
{
    const struct global_options *options = search->options;
    struct snapshot *snapshot = search->project->snapshot;
    switch (options->action) {
    case ACTION_FILES:
        return search_files(search, error);
    case ACTION_TEXT:
        return search_text(search, error);
    case ACTION_PATHS:
        return options->completes
                   ? print_words(search, tags_complete_path(snapshot, &search->request,
                                                            options->part, error))
                   : tags_of_paths(snapshot, &search->request, error);
    default:
        return search_names(search, error);
    }
}

/* ggtags reads this line. */
static void print_count(const struct global_search *search)
{
    const struct global_options *options = search->options;
    size_t count = search->printer.count;
    bool is_of_paths = options->action == ACTION_PATHS;
    const char *noun = is_of_paths || (count && options->format == FORMAT_PATH) ? "file" : "object";
    if (count)
        fprintf(stderr, "%zu %s%s located", count, noun, message_plural((gint64)count));
    else
        fprintf(stderr, "%s not found", noun);

    unsigned classes = search->request.classes;
    if (options->action == ACTION_FILES || options->action == ACTION_TEXT)
        fputs(" (no index used)", stderr);
    else if (is_of_paths || !options->searches_all_libraries)
        fprintf(stderr, " (using '%s/%s')",
                search->library_folder ? search->library_folder : search->project->folder,
                is_of_paths                 ? "GPATH"
                : classes == TAG_DEFINITION ? "GTAGS"
                : classes == TAG_SYMBOL     ? "GSYMS"
                                            : "GRTAGS");
    fputs(".\n", stderr);
}

enum global_status global_search(const struct global_options *options,
                                 const struct tagged_tree *project)
{
    struct global_search search = {
        .options = options, .project = project, .request = options->request};
    search.request.root = project->root;
    search.request.visit = global_print_tag;
    search.request.data = &search.printer;
    global_printer_open(&search.printer, options);
    search.printer.tree = project;
    g_autoptr(GError) error = NULL;
    bool ok = read_places(&search, &error) && answer(&search, &error);
    snapshot_pause(project->snapshot);
    ok = global_printer_close(&search.printer) && ok;
    if (ok && options->is_verbose && !options->completes)
        print_count(&search);
    g_free(search.folder);
    g_free(search.near);
    g_free(search.library_folder);
    return error ? global_report("global", error) : ok ? GLOBAL_DONE : GLOBAL_FAILED;
}
