#include "update/run.h"

#include "input/path_list.h"
#include "update/protection.h"
#include "update/scope.h"
#include "util/parallel.h"

#include <stdlib.h>
#include <unistd.h>

void run_start(struct run *run, struct store *store)
{
    run->store = store;
    run->known_strings = g_string_chunk_new(1 << 16);
    run->publication =
        (struct publication){.root = run->setup.root, .saved_settings = &run->setup.saved_settings};
}

void run_end(struct run *run)
{
    if (run->request)
        store_close(run->store);
    shard_run_free(run->shard);
    tree_release(&run->tree);
    vector_release(&run->known);
    g_string_chunk_free(run->known_strings);
    g_free(run->readers);
    g_free(run->earlier_readers);
    g_free(run->heads);
    vector_release(&run->jobs);
    publication_release(&run->publication);
}

void run_warn(struct run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *warning = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    *vector_push(&run->tree.warnings) = g_string_chunk_insert(run->tree.strings, warning);
}

static void *read_known(void *data)
{
    struct run *run = data;
    GError *error = NULL;
    if (run->scope)
        scope_known_files(run->store, run->scope, &run->known, run->known_strings, &error);
    else
        writer_current_files(run->store, &run->known, run->known_strings, &error);
    return error;
}

/* They are read while the walk lists folders. Whichever thread needs them first waits for them. */
static const file_state_vector *known_files(struct run *run)
{
    g_once(&run->reading_known, read_known, run);
    return &run->known;
}

/* A list that came through a pipe cannot be read again, but the index has its paths. Files that
 * are updated singly join it, or leave it if they are gone. */
static char **piped_files(struct run *run)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    VECTOR_FOREACH (const struct file_state, file, &run->known)
        g_ptr_array_add(paths, (char *)file->path);
    for (char **path = run->scope; run->extends_piped_list && path && *path; path++)
        g_ptr_array_add(paths, *path);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *path = g_build_filename(run->setup.root, paths->pdata[i], NULL);
        if (!run->extends_piped_list || g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_strv_builder_add(files, paths->pdata[i]);
    }
    return g_strv_builder_end(files);
}

static char **remembered_files(struct run *run, const char *list, GError **error)
{
    g_autoptr(GError) problem = NULL;
    char **files = NULL;
    if (strcmp(list, "-") != 0)
        files = path_list_read(list, &problem);
    else if (!run->shard && (known_files(run)->count || run->scope)) /* a shard has only some */
        files = piped_files(run);
    if (!files)
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED,
                    "%s; give --files-from again, or --forget files-from to index the whole tree",
                    problem ? problem->message : "the list of files came from a pipe");
    return files;
}

/* `next` is the known file that the walk is likely to meet next. */
static bool was_admitted(const char *path, struct stamp stamp, size_t *next, void *run)
{
    const file_state_vector *known = known_files(run);
    const struct file_state *file =
        *next < known->count && strcmp(known->items[*next].path, path) == 0
            ? &known->items[*next]
            : file_state_find(known, path);
    if (file)
        *next = (size_t)(file - known->items) + 1;
    return file && file->content && stamp_equal(file->stamp, stamp);
}

/* Spares the walk an ACL lookup for each unchanged file, unless the index has other readers now. */
static void trust_earlier_walk(struct run *run, struct walk_rules *rules)
{
    g_autofree char *now = g_strdup_printf("%d %u %u %u", (int)rules->readers.class,
                                           rules->readers.owner, rules->readers.group, geteuid());
    bool are_same = strcmp(now, run->earlier_readers) == 0;
    rules->was_admitted = are_same ? was_admitted : NULL;
    rules->data = run;
    g_free(run->readers);
    run->readers = are_same || !run->scope ? g_steal_pointer(&now) : NULL;
}

/* Makes the index as private as `allowed`, and walks for the readers that it has then. A dry
 * run walks for those that it would have. */
static bool walk_for(struct run *run, struct walk_rules *rules, struct readers allowed,
                     GError **error)
{
    const char *index_path = run->setup.index_path;
    struct readers before = readers_of_copy(index_path);
    if (run->request && !protection_narrow(index_path, allowed, error))
        return false;
    rules->readers = run->request                       ? readers_of_copy(index_path)
                     : readers_include(allowed, before) ? before
                                                        : readers_common(allowed, before);
    if (run->request && rules->readers.class != before.class && store_generation(run->store) > 0)
        run->request->on_warning("the tree is private, so the index is now as private", true,
                                 run->request->data);
    run->admitted_readers = rules->readers;
    tree_release(&run->tree);
    trust_earlier_walk(run, rules);
    return tree_walk(&run->tree, rules, error);
}

/* A tree is private as a whole if its root is, a folder above that, or all that it holds.
 * A private folder that holds both the tree and the index is passed over at first. If the tree has
 * private files, the index gets that folder's privacy before it takes them in. */
static bool walk(struct run *run, struct walk_rules *rules, GError **error)
{
    if (!walk_for(run, rules, readers_of_path(rules->root, rules->index_path), error))
        return false;
    if (run->tree.private_readers.class == READERS_ALL)
        return true;
    bool is_all_left_out = !run->scope;
    VECTOR_FOREACH (const struct tree_file, file, &run->tree.files)
        is_all_left_out &= file->problem != NULL;
    struct readers allowed =
        is_all_left_out ? run->tree.private_readers : readers_of_path(rules->root, NULL);
    return readers_include(allowed, rules->readers) || walk_for(run, rules, allowed, error);
}

static bool walk_by_settings(struct run *run, GError **error)
{
    const char *const *given = run->scope || !run->request ? NULL : run->request->files;
    const char *list = settings_text(&run->setup.settings, SETTING_FILES_FROM);
    const struct walk_observer *observer = run->request ? run->request->observer : NULL;
    if (observer && list && strcmp(list, "-") != 0)
        observer->on_input(list, observer->data);
    g_auto(GStrv) files = NULL;
    if (list && !given && !(files = remembered_files(run, list, error)))
        return false;
    /* A list that came with the tree may narrow git's rules, but not overrule them. */
    const struct saved_settings *saved_settings = &run->setup.saved_settings;
    bool is_users_list =
        list && (saved_settings->is_named || saved_settings->given.values[SETTING_FILES_FROM]);
    struct walk_rules rules = {.root = run->setup.root,
                               .index_path = run->setup.index_path,
                               .excludes = settings_list(&run->setup.settings, SETTING_EXCLUDE),
                               .files = files ? (const char *const *)files : given,
                               .only = (const char *const *)run->scope,
                               .observer = observer,
                               .size_limit = run_setting(run, SETTING_MAX_FILE_SIZE),
                               .threads = (unsigned)run_setting(run, SETTING_JOBS),
                               .skips_dotfiles = !run_setting(run, SETTING_DOTFILES),
                               .skips_file_links = !run_setting(run, SETTING_FILE_LINKS),
                               .skips_folder_links = !run_setting(run, SETTING_FOLDER_LINKS),
                               .follow_links = run_setting(run, SETTING_FOLLOW_LINKS),
                               .use_gitignore =
                                   !is_users_list && run_setting(run, SETTING_GITIGNORE)};
    return walk(run, &rules, error);
}

struct walking {
    struct run *run;
    GError *error;
};

static void walk_or_read(size_t turn, void *data)
{
    struct walking *walking = data;
    if (turn == 0)
        walk_by_settings(walking->run, &walking->error);
    else
        known_files(walking->run);
}

bool run_walk(struct run *run, GError **error)
{
    if (!(run->earlier_readers = store_readers(run->store, error)))
        return false;
    struct walking walking = {run, NULL};
    parallel_for(2, (unsigned)run_setting(run, SETTING_JOBS), walk_or_read, &walking);
    /* What is wrong with the index may be why the walk failed. */
    GError *failure = run->reading_known.retval;
    if (failure)
        g_clear_error(&walking.error);
    else
        failure = walking.error;
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
