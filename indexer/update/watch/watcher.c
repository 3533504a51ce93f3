#include "update/watch/watcher.h"

#include "config/configuration.h"
#include "git/repository.h"
#include "util/network_fs.h"
#include "util/side_files.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

#define EVENTS                                                                                   \
    (IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | \
     IN_MOVE_SELF | IN_ONLYDIR | IN_EXCL_UNLINK)

enum {
    QUIET_MS = 40,   /* a save is several events */
    GATHER_MS = 250, /* and a build never falls quiet */
    PATHS_MAX = 1000 /* more take longer than a whole run */
};

/* One inotify watch. */
struct watched {
    char *path;          /* in the tree; NULL if it is watched only for `inputs` */
    GHashTable *inputs;  /* the names in it whose change asks for a whole run; or NULL */
    unsigned visit;      /* the last in which a walk met it */
    bool has_other_path; /* links lead to it as well */
};

struct watcher {
    struct walk_observer observer;
    int inotify; /* -1 once it has given up */
    char *trouble;
    const char *configuration, *index_path;
    char *root;           /* the first folder of each walk */
    GHashTable *watches;  /* struct watched, by watch descriptor */
    GHashTable *visited;  /* the paths of the folders met since watcher_wait */
    unsigned visit;       /* counts the calls of watcher_wait */
    GHashTable *changed;  /* paths */
    bool gave_paths;      /* the last call of watcher_wait did */
    bool needs_whole_run; /* `changed` then means nothing */
};

static void free_watched(void *data)
{
    struct watched *watched = data;
    g_free(watched->path);
    g_clear_pointer(&watched->inputs, g_hash_table_unref);
    g_free(watched);
}

static GHashTable *set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Takes `trouble`. The watches are given back, since the user's other programs need some too. */
static void give_up(struct watcher *watcher, char *trouble)
{
    g_free(watcher->trouble);
    watcher->trouble = trouble;
    if (watcher->inotify >= 0)
        close(watcher->inotify);
    watcher->inotify = -1;
    g_hash_table_remove_all(watcher->watches);
}

/* NULL if it cannot be watched. One that is gone or unreadable is left to its parent's watch. */
static struct watched *add_watch(struct watcher *watcher, const char *folder)
{
    if (watcher->trouble)
        return NULL;
    int descriptor = inotify_add_watch(watcher->inotify, folder, EVENTS);
    if (descriptor < 0 && (errno == ENOSPC || errno == ENOMEM))
        give_up(watcher, g_strdup("there are too few watches; raise fs.inotify.max_user_watches"));
    if (descriptor < 0)
        return NULL;
    struct watched *watched = g_hash_table_lookup(watcher->watches, GINT_TO_POINTER(descriptor));
    if (!watched) {
        watched = g_new0(struct watched, 1);
        g_hash_table_insert(watcher->watches, GINT_TO_POINTER(descriptor), watched);
    }
    return watched;
}

static void watch_name(struct watcher *watcher, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    struct watched *watched = add_watch(watcher, parent);
    if (!watched)
        return;
    if (!watched->inputs)
        watched->inputs = set_new();
    g_hash_table_add(watched->inputs, g_strdup(path_name(path)));
    watched->visit = watcher->visit;
}

static void on_input(const char *path, void *watcher)
{
    watch_name(watcher, "/", path);
}

/* The files that say which commit is checked out, what is tracked, and what is ignored. A commit
 * leaves HEAD as it is, but locks it. */
static void watch_repository(struct watcher *watcher, const char *top)
{
    g_autofree char *own = repository_own_folder(top);
    g_autofree char *common = repository_common_folder(top);
    watch_name(watcher, own, "HEAD");
    watch_name(watcher, own, "HEAD.lock");
    watch_name(watcher, own, "index");
    watch_name(watcher, common, "config");
    watch_name(watcher, common, "info/exclude");
    watch_name(watcher, common, "info/attributes");
}

static void watch_around_root(struct watcher *watcher)
{
    const char *network = network_fs_name(watcher->root);
    if (network)
        give_up(watcher, g_strdup_printf("it is on a network file system (%s)", network));
    if (watcher->configuration)
        on_input(watcher->configuration, watcher);
    g_autofree char *top = repository_top_around(watcher->root);
    if (!top)
        return;
    watch_repository(watcher, top);
    g_autofree char *above = g_strdup(watcher->root);
    while (strlen(above) > strlen(top)) {
        *strrchr(above, '/') = 0;
        watch_name(watcher, *above ? above : "/", ".gitignore");
        watch_name(watcher, *above ? above : "/", ".gitattributes");
    }
}

static void note_change(struct watcher *watcher, const char *path)
{
    watcher->needs_whole_run |=
        strcmp(path, watcher->root) == 0 || g_hash_table_size(watcher->changed) >= PATHS_MAX;
    if (!watcher->needs_whole_run)
        g_hash_table_add(watcher->changed, g_strdup(path));
}

static void on_folder(const char *path, void *data)
{
    struct watcher *watcher = data;
    if (watcher->trouble || !g_hash_table_add(watcher->visited, g_strdup(path)))
        return;
    if (g_hash_table_size(watcher->visited) == 1) {
        g_free(watcher->root);
        watcher->root = g_strdup(path);
        watch_around_root(watcher);
    } else if (repository_starts_at(path)) {
        watch_repository(watcher, path);
    }
    struct watched *watched = add_watch(watcher, path);
    if (!watched)
        return;
    /* Git was asked before the watch began, and so missed what has been made here since. */
    if (!watched->path)
        note_change(watcher, path);
    else if (strcmp(watched->path, path) != 0 &&
             g_hash_table_contains(watcher->visited, watched->path))
        watched->has_other_path = true;
    g_free(watched->path);
    watched->path = g_strdup(path);
    watched->visit = watcher->visit;
}

static void start(struct watcher *watcher)
{
    g_clear_pointer(&watcher->trouble, g_free);
    watcher->inotify = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (watcher->inotify < 0)
        give_up(watcher, g_strdup_printf("inotify: %s", g_strerror(errno)));
}

struct watcher *watcher_new(const char *configuration)
{
    struct watcher *watcher = g_new(struct watcher, 1);
    *watcher = (struct watcher){.observer = {on_folder, on_input, watcher},
                                .configuration = configuration,
                                .watches = g_hash_table_new_full(NULL, NULL, NULL, free_watched),
                                .visited = set_new(),
                                .changed = set_new()};
    start(watcher);
    return watcher;
}

void watcher_free(struct watcher *watcher)
{
    if (watcher->inotify >= 0)
        close(watcher->inotify);
    g_free(watcher->trouble);
    g_free(watcher->root);
    g_hash_table_unref(watcher->watches);
    g_hash_table_unref(watcher->visited);
    g_hash_table_unref(watcher->changed);
    g_free(watcher);
}

const struct walk_observer *watcher_observer(const struct watcher *watcher)
{
    return &watcher->observer;
}

void watcher_ignore_index(struct watcher *watcher, const char *index_path)
{
    watcher->index_path = index_path;
}

const char *watcher_trouble(const struct watcher *watcher)
{
    /* After an update of single paths, watcher_wait tries once more. */
    return watcher->gave_paths ? NULL : watcher->trouble;
}

static gboolean drop_if_unvisited(void *descriptor, void *watched, void *data)
{
    const struct watcher *watcher = data;
    bool is_unvisited = ((const struct watched *)watched)->visit != watcher->visit;
    if (is_unvisited)
        inotify_rm_watch(watcher->inotify, GPOINTER_TO_INT(descriptor));
    return is_unvisited;
}

void watcher_drop_unvisited(struct watcher *watcher)
{
    g_hash_table_foreach_remove(watcher->watches, drop_if_unvisited, watcher);
}

/* A write or a chmod changes the file under all its names, but raises an event only for one. */
static bool is_change_to_hard_link(const struct inotify_event *event, const char *path)
{
    struct stat status;
    return (event->mask & (IN_CLOSE_WRITE | IN_ATTRIB)) && lstat(path, &status) == 0 &&
           S_ISREG(status.st_mode) && status.st_nlink > 1;
}

static void take_event(struct watcher *watcher, const struct inotify_event *event)
{
    static const char *const rule_files[] = {".git", ".gitignore", ".gitattributes",
                                             CONFIGURATION_NAME, NULL};
    watcher->needs_whole_run |= (event->mask & (IN_Q_OVERFLOW | IN_UNMOUNT)) != 0;
    const struct watched *watched =
        g_hash_table_lookup(watcher->watches, GINT_TO_POINTER(event->wd));
    if (!watched)
        return;
    const char *name = event->len ? event->name : ""; /* else it is of the folder itself */
    watcher->needs_whole_run |=
        watched->inputs && (*name ? g_hash_table_contains(watched->inputs, name)
                                  : (event->mask & (IN_DELETE_SELF | IN_MOVE_SELF)) != 0);
    g_autofree char *path = watched->path ? g_build_filename(watched->path, name, NULL) : NULL;
    if (path && !is_file_of_index(path, watcher->index_path)) {
        watcher->needs_whole_run |= watched->has_other_path || g_strv_contains(rule_files, name) ||
                                    is_change_to_hard_link(event, path);
        note_change(watcher, path);
    }
    if (event->mask & IN_IGNORED)
        g_hash_table_remove(watcher->watches, GINT_TO_POINTER(event->wd));
}

/* Takes the events that come first, and false if none comes by `deadline`, which is monotonic. */
static bool read_events(struct watcher *watcher, int64_t deadline)
{
    alignas(struct inotify_event) char events[1 << 16];
    int64_t left_ms = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
    struct pollfd polled = {.fd = watcher->inotify, .events = POLLIN};
    if (left_ms <= 0 || poll(&polled, 1, (int)left_ms) == 0)
        return false;
    ssize_t length = read(watcher->inotify, events, sizeof events);
    for (ssize_t at = 0; at < length;) {
        const struct inotify_event *event = (const struct inotify_event *)(events + at);
        take_event(watcher, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
    return true;
}

static int64_t in_ms(int64_t milliseconds)
{
    return g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
}

char **watcher_wait(struct watcher *watcher, int64_t patience_ms)
{
    /* A walk to single paths also enters ignored folders, so a whole one may need fewer watches. */
    if (watcher->trouble && watcher->gave_paths) {
        start(watcher);
        watcher->needs_whole_run = true;
    }
    for (int64_t end = in_ms(patience_ms);
         !watcher->needs_whole_run && g_hash_table_size(watcher->changed) == 0;)
        if (!read_events(watcher, end))
            watcher->needs_whole_run = true;
    for (int64_t end = in_ms(GATHER_MS); read_events(watcher, MIN(end, in_ms(QUIET_MS)));)
        continue;

    char **paths = NULL;
    if (!watcher->needs_whole_run && !watcher->trouble) {
        paths = (char **)g_hash_table_get_keys_as_array(watcher->changed, NULL);
        g_hash_table_steal_all(watcher->changed);
    }
    g_hash_table_remove_all(watcher->changed);
    g_hash_table_remove_all(watcher->visited);
    watcher->needs_whole_run = false;
    watcher->gave_paths = paths != NULL;
    watcher->visit++;
    return paths;
}
