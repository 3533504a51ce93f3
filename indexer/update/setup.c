#include "update/setup.h"

#include "config/confinement.h"
#include "git/repository.h"
#include "input/git_ignored.h"
#include "store/remembered.h"
#include "store/writing/check.h"
#include "update/draft.h"
#include "update/protection.h"
#include "util/network_fs.h"
#include "util/path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

/* What the index says of its last run. */
struct past {
    char *root;          /* NULL if it remembers none */
    bool is_published;   /* so there is something to lose */
    bool was_unreadable; /* so the root is not merely unset */
};

static char *real_root(const char *root, GError **error)
{
    char real[PATH_MAX];
    if (realpath(root, real) && (errno = ENOTDIR, g_file_test(real, G_FILE_TEST_IS_DIR)))
        return g_strdup(real);
    g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "cannot read the source root %s: %s", root,
                g_strerror(errno));
    return NULL;
}

/* Makes the index's folder, and gives the index's real path. */
static char *prepare_folder(const char *index_path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(index_path);
    char real[PATH_MAX];
    if (g_mkdir_with_parents(folder, 0777) != 0 || !realpath(folder, real)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "cannot make the folder %s: %s", folder,
                    g_strerror(errno));
        return NULL;
    }
    g_autofree char *ignore = g_build_filename(real, ".gitignore", NULL);
    if (g_str_has_suffix(real, "/.sextant") && !g_file_test(ignore, G_FILE_TEST_EXISTS) &&
        !g_file_set_contents(ignore, "*\n", -1, error))
        return NULL;
    return store_real_path(index_path);
}

/* Only the user may choose a root that git ignores. */
static bool check_found_root(const struct configuration *file, GError **error)
{
    g_autofree char *named_folder = g_path_get_dirname(file->path);
    g_autofree char *folder = realpath(named_folder, NULL);
    g_autofree char *root = realpath(file->tree, NULL);
    g_autofree char *top = root ? repository_top_around(root) : NULL;
    if (!folder || !top)
        return true;
    const char *inner = path_inside(folder, top);
    bool is_ignored = false;
    if (!git_ignores_below(folder, root, &is_ignored, error) ||
        (!is_ignored && inner && *inner && !git_ignores_below(top, root, &is_ignored, error)))
        return false;
    if (is_ignored) {
        setting_refuse_unconfined(SETTING_ROOT, error);
        g_prefix_error(error, "git ignores %s: ", root);
        configuration_blame(file, SETTING_ROOT, error);
    }
    return !is_ignored;
}

bool setup_prepare(struct setup *setup, const struct update_request *request, GError **error)
{
    /* First, so that a mistyped root gets no folder made in it. */
    if (request->root && !(setup->root = real_root(request->root, error)))
        return false;
    if (request->root_is_found && !check_found_root(request->configuration, error))
        return false;
    setup->index_path = request->needs_index ? g_strdup(request->index_path)
                                             : prepare_folder(request->index_path, error);
    setup->kind = request->shard.count ? STORE_SHARD : STORE_INDEX;
    return setup->index_path && writer_may_replace(setup->index_path, setup->kind, error);
}

static bool settle_root(struct setup *setup, const struct update_request *request,
                        const struct past *past, GError **error)
{
    /* A bare rebuild, as from cron, would let in all that the lost settings left out. */
    const char *const *excludes = settings_list(request->options, SETTING_EXCLUDE);
    if (!setup->root && past->was_unreadable &&
        (!excludes || !*excludes || (!past->root && request->default_root_is_guess)))
        return fail(error, ERROR_INVALID,
                    "%s is too damaged to tell its root and settings; name the tree and give its "
                    "options again: sextant index DIR --force [--exclude PATTERN]...",
                    setup->index_path);
    if (!setup->root) {
        setup->root = real_root(past->root ? past->root : request->default_root, error);
        return setup->root != NULL;
    }
    g_autofree char *real = past->root ? real_root(past->root, NULL) : NULL;
    if (!past->is_published || request->force || g_strcmp0(real, setup->root) == 0)
        return true;
    return fail(error, ERROR_INVALID,
                "%s is an index of %s, not of %s; use --force to change its root",
                setup->index_path, past->root, setup->root);
}

/* A file that is merely found must not undo the rules of one that the user named. */
static bool yields_to_named(const struct configuration *file,
                            const struct saved_settings *saved_settings)
{
    bool has_rules = false;
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        has_rules |= saved_settings->configured.values[setting] != NULL;
    g_autofree char *named = saved_settings->is_named ? realpath(saved_settings->file, NULL) : NULL;
    g_autofree char *found = file->tree ? realpath(file->path, NULL) : NULL;
    return has_rules && named && found && strcmp(named, found) != 0;
}

static void configure(struct setup *setup, const struct update_request *request,
                      const struct configuration *file)
{
    struct saved_settings *saved_settings = &setup->saved_settings;
    if (!yields_to_named(file, saved_settings)) {
        saved_settings_configure(saved_settings, file);
        return;
    }
    if (!request->on_warning)
        return;
    g_autofree char *message = g_strdup_printf(
        "%s is not used, since the index was made with %s; name the one to use with --config",
        file->path, saved_settings->file);
    request->on_warning(message, true, request->data);
}

/* An index that git tracks came with the checkout, so it is trusted no more than a found file. */
static bool check_remembered(const struct setup *setup, const char *root, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(setup->index_path);
    g_autofree char *top = repository_top_around(folder);
    if (!top || !root)
        return true;
    bool is_confined = path_is_confined(root, top);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        is_confined &= setting_is_confined(&setup->saved_settings.given, setting, top) &&
                       setting_is_confined(&setup->saved_settings.configured, setting, top);
    struct git_call call = {folder, GIT_ARGUMENTS("ls-files", "--", path_name(setup->index_path)),
                            git_deadline(), .work_tree = top};
    g_autoptr(GBytes) tracked = is_confined ? NULL : git_run(&call, NULL);
    return !tracked || !git_output(tracked).length ||
           fail(error, ERROR_INVALID,
                "%s came with the checkout, and its settings reach beyond that; remove it, or name "
                "another index with --db",
                setup->index_path);
}

static bool settle_settings(struct setup *setup, const struct update_request *request,
                            GError **error)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (request->forget[setting])
            saved_settings_forget(&setup->saved_settings, setting);

    struct configuration in_root = {0};
    const struct configuration *file = request->configuration;
    if (!configuration_is_for(file, setup->root))
        file = &in_root;
    bool ok = file != &in_root || configuration_read_in(&in_root, setup->root, error);
    if (ok && configuration_is_for(file, setup->root))
        configure(setup, request, file);
    configuration_clear(&in_root);

    saved_settings_give(&setup->saved_settings, request->options);
    ok = ok && saved_settings_confine(&setup->saved_settings, setup->root, error);
    saved_settings_settle(&setup->saved_settings, &setup->settings);
    return ok;
}

static bool read_past(struct setup *setup, struct store *store, struct past *past, GError **error)
{
    past->root = store_root(store, error);
    if (!past->root)
        return false;
    if (!*past->root)
        g_clear_pointer(&past->root, g_free);
    past->is_published = past->root && store_generation(store) > 0;
    return store_saved_settings(store, &setup->saved_settings, error);
}

/* Saves what it can of a damaged index, and tells the user what is about to happen. */
static void salvage(struct setup *setup, const struct update_request *request, struct past *past)
{
    struct store *store = store_open_damaged(setup->index_path);
    past->was_unreadable = !store || !read_past(setup, store, past, NULL) || !past->root;
    store_close(store);
    request->on_warning(past->was_unreadable
                            ? "the index is damaged, and what it remembered is lost; rebuilding it"
                            : "the index is damaged; rebuilding it",
                        true, request->data);
}

static bool settle(struct setup *setup, const struct update_request *request,
                   const struct past *past, GError **error)
{
    return check_remembered(setup, past->root, error) && settle_root(setup, request, past, error) &&
           settle_settings(setup, request, error);
}

bool setup_is_damaged(const struct setup *setup, const char *root)
{
    g_autoptr(GError) error = NULL;
    struct store *store = protection_open(setup->index_path, setup->kind, root, NULL, &error);
    struct check_totals totals;
    if (store)
        store_check(store, &totals, &error);
    store_close(store);
    return g_error_matches(error, SEXTANT_ERROR, ERROR_CORRUPT);
}

/* There a reader on another machine could see half of an update, without any error. */
static void warn_of_network(const struct setup *setup, const struct update_request *request,
                            const struct past *past)
{
    const char *network = network_fs_name(setup->index_path);
    if (!network || setup->kind == STORE_SHARD)
        return;
    g_autofree char *message = g_strdup_printf(
        "%s is on a network file system (%s), so only this machine may use it. " NETWORK_FS_ADVICE,
        setup->index_path, network);
    request->on_warning(message, !past->is_published, request->data);
}

struct store *setup_open(struct setup *setup, const struct update_request *request, GError **error)
{
    struct past past = {0};
    struct store *store = NULL;
    bool ok;
    if (setup->kind == STORE_SHARD && !shard_check_place(setup->index_path, request->shard, error))
        return NULL;
    const char *root = setup->root ? setup->root : request->default_root;
    if (request->force && setup_is_damaged(setup, root)) {
        salvage(setup, request, &past);
        struct stat old;
        bool has_old = stat(setup->index_path, &old) == 0;
        ok = settle(setup, request, &past, error) &&
             writer_delete(setup->index_path, setup->kind, error) &&
             (store = protection_open(setup->index_path, setup->kind, setup->root,
                                      has_old ? &old : NULL, error));
    } else {
        store = request->needs_index
                    ? writer_open_existing(setup->index_path, setup->kind, error)
                    : protection_open(setup->index_path, setup->kind, root, NULL, error);
        store = store ? draft_adopt(store, request->force, error) : NULL;
        ok = store && read_past(setup, store, &past, error) && settle(setup, request, &past, error);
    }
    if (ok)
        warn_of_network(setup, request, &past);
    g_free(past.root);
    if (!ok)
        g_clear_pointer(&store, store_close);
    return store;
}

struct store *setup_reopen(struct setup *setup, bool upgrades, GError **error)
{
    struct past past = {0};
    struct store *store = upgrades
                              ? writer_open_existing(setup->index_path, STORE_INDEX, error)
                              : writer_open_as_it_is(setup->index_path, setup->index_path, error);
    bool ok = store && read_past(setup, store, &past, error) &&
              (past.is_published ||
               fail(error, ERROR_NO_INDEX, "no run has finished %s yet; run 'sextant index'",
                    setup->index_path)) &&
              check_remembered(setup, past.root, error) &&
              (setup->root = real_root(past.root, error)) &&
              saved_settings_confine(&setup->saved_settings, setup->root, error);
    saved_settings_settle(&setup->saved_settings, &setup->settings);
    g_free(past.root);
    if (!ok)
        g_clear_pointer(&store, store_close);
    return store;
}

/* A file that the user named is trusted only until it changes, but it may always leave out more. */
static void add_new_excludes(struct setup *setup)
{
    struct configuration named = {0};
    configuration_read(&named, setup->saved_settings.file, NULL);
    const char *const *pattern = settings_list(&named.settings, SETTING_EXCLUDE);
    for (; pattern && *pattern; pattern++) {
        const char *const *known = settings_list(&setup->settings, SETTING_EXCLUDE);
        if (**pattern != '!' && !(known && g_strv_contains(known, *pattern)))
            settings_set(&setup->settings, SETTING_EXCLUDE, *pattern, NULL, NULL);
    }
    configuration_clear(&named);
}

bool setup_dry(struct setup *setup, struct store *store, GError **error)
{
    setup->index_path = store_real_path(store_path(store));
    struct past past = {0};
    struct configuration found = {0};
    const struct settings none = {0};
    struct update_request bare = {.configuration = &found, .options = &none};
    bool ok = read_past(setup, store, &past, error);
    const char *file = setup->saved_settings.file;
    g_autofree char *folder =
        file && !setup->saved_settings.is_named ? g_path_get_dirname(file) : NULL;
    ok = ok && (!folder || configuration_read_in(&found, folder, error)) &&
         settle(setup, &bare, &past, error);
    if (ok && setup->saved_settings.is_named && setup->saved_settings.file)
        add_new_excludes(setup);
    configuration_clear(&found);
    g_free(past.root);
    return ok;
}

void setup_clear(struct setup *setup)
{
    g_free(setup->index_path);
    g_free(setup->root);
    saved_settings_clear(&setup->saved_settings);
    settings_clear(&setup->settings);
}
