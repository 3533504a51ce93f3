#include "input/walk.h"

#include "git/repository.h"
#include "input/excludes.h"
#include "input/git_ignored.h"
#include "input/read.h"
#include "input/selection.h"
#include "input/stamps.h"
#include "util/side_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each level of folders holds a descriptor open. */
enum { DEPTH_MAX = 200 };

struct walker {
    const struct walk_rules *rules;
    struct tree *tree;
    GString *path; /* of the entry in hand, relative to the root */
    struct excludes *excludes;
    GHashTable *selection;
    GHashTable *git_ignored;      /* paths */
    GHashTable *asked_folders;    /* those about which git has been asked */
    GHashTable *linked_folders;   /* real paths outside the root that have been walked */
    GHashTable *admitted_folders; /* of those above listed files */
    const char *index_path;       /* relative to the root, or NULL */
    unsigned depth;
    GError *error; /* which ends the walk */
};

static char *absolute_path(const struct walker *walker)
{
    return g_build_filename(walker->rules->root, walker->path->str, NULL);
}

/* Tells the observer of the folder in hand. */
static void observe_folder(const struct walker *walker)
{
    const struct walk_observer *observer = walker->rules->observer;
    g_autofree char *path = observer ? absolute_path(walker) : NULL;
    if (observer)
        observer->on_folder(path, observer->data);
}

static void add_file(struct walker *walker, struct stamp stamp, const char *problem)
{
    GStringChunk *strings = walker->tree->strings;
    *vector_push(&walker->tree->files) = (struct tree_file){
        .path = g_string_chunk_insert_len(strings, walker->path->str, (gssize)walker->path->len),
        .stamp = stamp,
        .problem = problem ? g_string_chunk_insert_const(strings, problem) : NULL,
    };
}

static void skip(struct walker *walker, const char *problem)
{
    g_autofree char *path = absolute_path(walker);
    if (!walker->error)
        check_no_shortage(problem, path, &walker->error);
    add_file(walker, (struct stamp){0}, problem);
}

/* Most entries are regular files that the rules admit, and are left to tree_stamp_files. */
static void add_unstamped(struct walker *walker)
{
    add_file(walker, (struct stamp){0}, NULL);
    vector_last(&walker->tree->files)->needs_stamp = true;
}

/* Whether all readers of the index are among `readers`. If not, skips the entry in hand. */
static bool admit(struct walker *walker, struct readers readers)
{
    if (readers_include(readers, walker->rules->readers))
        return true;
    g_autofree char *path = absolute_path(walker);
    if (access(path, R_OK) != 0) {
        skip(walker, g_strerror(errno));
        return false;
    }
    walker->tree->private_readers = readers_common(walker->tree->private_readers, readers);
    skip(walker, PROBLEM_PRIVATE);
    return false;
}

/* Likewise for an entry that is no link. Those above it have been admitted. */
static bool admit_plain(struct walker *walker, const struct stat *status)
{
    if (!S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode))
        return true;
    g_autofree char *path = absolute_path(walker);
    return admit(walker, readers_of_source(path, status));
}

/* Likewise for each folder above the path in hand. Only the folder is named, not what it holds.
 * Sets `*has_link` if one of them is no plain folder. */
static bool admit_folders(struct walker *walker, bool *has_link)
{
    g_autofree char *path = g_strdup(walker->path->str);
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        g_string_append_len(g_string_truncate(walker->path, 0), path, slash - path);
        if (g_hash_table_contains(walker->admitted_folders, walker->path->str))
            continue;
        g_autofree char *folder = absolute_path(walker);
        struct stat status;
        bool exists = lstat(folder, &status) == 0;
        if (exists && !admit_plain(walker, &status))
            return false;
        if (exists && S_ISDIR(status.st_mode))
            g_hash_table_add(walker->admitted_folders, g_strdup(walker->path->str));
        else
            *has_link = true;
        walker->tree->may_nest_repositories |= repository_starts_at(folder);
        observe_folder(walker);
    }
    g_string_assign(walker->path, path);
    return true;
}

static void add_regular(struct walker *walker, const struct stat *status)
{
    if (!S_ISREG(status->st_mode)) {
        skip(walker, S_ISFIFO(status->st_mode)   ? "a FIFO, not a regular file"
                     : S_ISSOCK(status->st_mode) ? "a socket, not a regular file"
                     : S_ISDIR(status->st_mode)  ? "a folder, not a regular file"
                                                 : "a device, not a regular file");
    } else if (status->st_size > walker->rules->size_limit) {
        g_autofree char *problem = tree_explain_size_limit(walker->rules->size_limit);
        skip(walker, problem);
    } else {
        add_file(walker, stamp_of(status), NULL);
    }
}

static bool is_index_file(const struct walker *walker, const char *path)
{
    return walker->index_path && is_file_of_index(path, walker->index_path);
}

/* Whether a rule leaves out `path` itself. */
static bool is_excluded(struct walker *walker, const char *path, bool is_folder)
{
    if (excludes_match_name(walker->excludes, path_name(path)) || is_index_file(walker, path))
        return true;
    const char *pattern = excludes_match(walker->excludes, path, is_folder);
    if (!pattern && !g_hash_table_contains(walker->git_ignored, path))
        return false;
    struct tree *tree = walker->tree;
    if (!tree->first_excluded) {
        tree->first_excluded = g_string_chunk_insert(tree->strings, path);
        tree->excluded_by = pattern;
    }
    g_hash_table_add(tree->trimmed_tops, g_strndup(path, strcspn(path, "/")));
    return true;
}

/* Whether one leaves out the file at `path`, or a folder above it. */
static bool is_under_excluded(struct walker *walker, const char *path)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path));
        if (is_excluded(walker, folder, true))
            return true;
    }
    return is_excluded(walker, path, false);
}

/* A .git that is a broken link counts too: the ignore files beside it still say what to leave out.
 */
static bool is_work_tree(int folder)
{
    struct stat status;
    return fstatat(folder, ".git", &status, AT_SYMLINK_NOFOLLOW) == 0;
}

static void walk_folder(struct walker *walker, int folder);
static void read_git_rules(struct walker *walker, int folder);

static void enter_folder(struct walker *walker, int parent, const char *name)
{
    if (walker->depth >= DEPTH_MAX) {
        skip(walker, "folders nest too deeply");
        return;
    }
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        skip(walker, g_strerror(errno));
        return;
    }
    observe_folder(walker);
    g_string_append_c(walker->path, '/');
    /* A link may lead into the middle of another work tree. */
    if (parent == AT_FDCWD || (walker->selection && is_work_tree(folder)))
        read_git_rules(walker, folder);
    walker->depth++;
    walk_folder(walker, folder);
    walker->depth--;
}

/* Why the link in hand, whose real path is `target`, is not followed; or NULL. */
static const char *link_problem(struct walker *walker, const char *target, bool is_folder)
{
    const char *inside = path_inside(walker->rules->root, target);
    if (inside && is_folder)
        return "a link to a folder of the tree, which has its own name";
    if (inside)
        return is_under_excluded(walker, inside) ? PROBLEM_LINK_TO_LEFT_OUT : NULL;
    if (!walker->rules->follow_links)
        return PROBLEM_LINK_LEAVES_ROOT;
    if (is_folder && (path_inside(target, walker->rules->root) ||
                      !g_hash_table_add(walker->linked_folders, g_strdup(target))))
        return "a link to a folder that is already walked";
    return NULL;
}

/* Asks each repository on the way to `path` that the walk has not reached yet. */
static void read_git_rules_above(struct walker *walker, const char *path)
{
    GString *in_hand = walker->path;
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        g_autoptr(GString) above = g_string_new_len(path, slash + 1 - path);
        g_autofree char *absolute = g_build_filename(walker->rules->root, above->str, NULL);
        int folder = open(absolute, O_PATH | O_CLOEXEC);
        walker->path = above;
        if (folder >= 0 && is_work_tree(folder))
            read_git_rules(walker, folder);
        walker->path = in_hand;
        if (folder >= 0)
            close(folder);
    }
}

static void visit_link(struct walker *walker, bool may_be_folder)
{
    g_autofree char *path = absolute_path(walker);
    char target[PATH_MAX];
    struct stat status;
    if (!realpath(path, target) || stat(target, &status) != 0) {
        skip(walker, errno == ENOENT && may_be_folder ? "a broken link" : g_strerror(errno));
        return;
    }
    bool is_folder = may_be_folder && S_ISDIR(status.st_mode);
    if (is_folder ? walker->rules->skips_folder_links : walker->rules->skips_file_links)
        return;
    const char *inside = path_inside(walker->rules->root, target);
    if (!is_folder && walker->rules->observer && (inside || walker->rules->follow_links))
        walker->rules->observer->on_input(target, walker->rules->observer->data);
    if (inside && !is_folder)
        read_git_rules_above(walker, inside);
    const char *problem = link_problem(walker, target, is_folder);
    if (problem)
        skip(walker, problem);
    else if (!admit(walker, readers_of_path(target, walker->rules->index_path)))
        return;
    else if (is_folder)
        enter_folder(walker, AT_FDCWD, target);
    else
        add_regular(walker, &status);
    if (!is_folder)
        vector_last(&walker->tree->files)->is_link = true;
}

static void visit(struct walker *walker, int folder, const char *name)
{
    struct stat status;
    bool exists = fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    int cause = errno;
    if (is_excluded(walker, walker->path->str, exists && S_ISDIR(status.st_mode)))
        return;
    if (!exists)
        skip(walker, g_strerror(cause));
    else if (!admit_plain(walker, &status))
        return;
    else if (S_ISDIR(status.st_mode))
        enter_folder(walker, folder, name);
    else if (S_ISLNK(status.st_mode))
        visit_link(walker, true);
    else
        add_regular(walker, &status);
}

/* Asks git about the folder in hand, where a work tree may start for us. */
static void read_git_rules(struct walker *walker, int folder)
{
    if (!walker->rules->use_gitignore || walker->error ||
        !g_hash_table_add(walker->asked_folders, g_strdup(walker->path->str)))
        return;
    g_autofree char *path = absolute_path(walker);
    g_autofree char *real = realpath(path, NULL);
    g_auto(GStrv) only = selection_for_git(walker->selection, walker->path->str, folder);
    g_autofree char *warning = NULL;
    git_list_ignored(real ? real : path, walker->path->str, (const char *const *)only,
                     walker->git_ignored, &warning, &walker->error);
    if (warning)
        *vector_push(&walker->tree->warnings) =
            g_string_chunk_insert(walker->tree->strings, warning);
}

struct entry {
    const char *name;
    bool is_regular; /* false where the file system does not say */
};

DEFINE_VECTOR(entry_vector, struct entry)

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

/* A failure leaves errno set. `names` owns the names. */
static void read_entries(DIR *stream, GPtrArray *names, entry_vector *entries)
{
    for (const struct dirent *entry; stream && (errno = 0, entry = readdir(stream));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        char *name = g_strdup(entry->d_name);
        g_ptr_array_add(names, name);
        *vector_push(entries) = (struct entry){name, entry->d_type == DT_REG};
    }
}

/* Closes `folder`. Names are taken in order, so that of two links to one place the same wins. */
static void walk_folder(struct walker *walker, int folder)
{
    bool is_whole = selection_covers(walker->selection, walker->path->str);
    DIR *stream = is_whole ? fdopendir(folder) : NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(entry_vector) entries = entry_vector_new();
    if (is_whole) {
        read_entries(stream, names, entries);
        if (errno)
            skip(walker, g_strerror(errno));
    } else {
        selection_list(walker->selection, walker->path->str, folder, names);
        for (guint i = 0; i < names->len; i++)
            *vector_push(entries) = (struct entry){names->pdata[i], false};
    }
    vector_sort(entries, compare_entries);
    if (walker->depth && vector_search(entries, &(struct entry){.name = ".git"}, compare_entries)) {
        walker->tree->may_nest_repositories = true;
        read_git_rules(walker, folder);
    }

    size_t length = walker->path->len;
    for (size_t i = 0; i < entries->count && !walker->error; i++) {
        g_string_append(walker->path, entries->items[i].name);
        if (!entries->items[i].is_regular)
            visit(walker, folder, entries->items[i].name);
        else if (!is_excluded(walker, walker->path->str, false))
            add_unstamped(walker);
        g_string_truncate(walker->path, length);
    }
    if (stream)
        closedir(stream);
    else
        close(folder);
}

/* Leaves `root` open. */
static void walk_root(struct walker *walker, int root)
{
    int folder = fcntl(root, F_DUPFD_CLOEXEC, 0);
    if (folder < 0)
        skip(walker, g_strerror(errno));
    else
        walk_folder(walker, folder);
}

/* Whoever lists a file wants it, and is told if git's rules keep it out. */
static bool is_listed_but_excluded(struct walker *walker, const char *path)
{
    if (!is_under_excluded(walker, path))
        return false;
    if (!excludes_cover(walker->excludes, path) && !is_index_file(walker, path))
        skip(walker, PROBLEM_LISTED_BUT_IGNORED);
    return true;
}

/* Takes the path in hand for a file, and enters no folder. `has_link` is of the way to it. */
static void visit_file(struct walker *walker, int root, bool has_link)
{
    struct stat status;
    if (fstatat(root, walker->path->str, &status, AT_SYMLINK_NOFOLLOW) != 0)
        skip(walker, g_strerror(errno));
    else if (S_ISLNK(status.st_mode) || has_link)
        visit_link(walker, false);
    else if (admit_plain(walker, &status))
        add_regular(walker, &status);
}

/* Whether the rules let a list reach the folder of the path in hand, and that path itself. */
static bool admit_listed(struct walker *walker, const char *path, bool *has_link)
{
    if (walker->rules->use_gitignore)
        read_git_rules_above(walker, path);
    return selection_covers(walker->selection, path) && !is_listed_but_excluded(walker, path) &&
           admit_folders(walker, has_link);
}

static bool has_plain_name(const char *path)
{
    const char *name = path_name(path);
    return name[strspn(name, ".")] != 0;
}

/* Lists have long runs of files in one folder, which is looked at once for each run. */
struct listed_folder {
    bool is_admitted;    /* and has no link on the way to it */
    struct slice listed; /* as the list spells it, with its last slash */
    GString *path;       /* relative to the root, likewise */
};

static void visit_listed(struct walker *walker, int root, const char *file,
                         struct listed_folder *folder)
{
    g_autofree char *path = g_canonicalize_filename(file, walker->rules->root);
    const char *inside = path_inside(walker->rules->root, path);
    char real[PATH_MAX];
    if (!inside && realpath(path, real)) /* the list may reach the root through a link */
        inside = path_inside(walker->rules->root, real);
    g_string_assign(walker->path, inside && *inside ? inside : file);
    bool has_link = false;
    folder->is_admitted = false;
    if (!inside || !*inside) {
        skip(walker, "not inside the root");
    } else if (!admit_listed(walker, inside, &has_link)) {
        return;
    } else if (has_link) {
        visit_file(walker, root, true);
    } else {
        add_unstamped(walker);
        /* The target of a link says nothing of the link's neighbours. */
        folder->is_admitted = path_inside(walker->rules->root, path) && has_plain_name(file);
        folder->listed = path_folder(file);
        g_string_append_len(g_string_truncate(folder->path, 0), inside, path_name(inside) - inside);
    }
}

/* Returns false if the file needs a closer look. */
static bool add_neighbour(struct walker *walker, const char *file,
                          const struct listed_folder *folder)
{
    if (!folder->is_admitted || !slice_equal(path_folder(file), folder->listed) ||
        !has_plain_name(file))
        return false;
    const char *path =
        g_string_append(g_string_assign(walker->path, folder->path->str), path_name(file))->str;
    if (!selection_covers(walker->selection, path) || is_excluded(walker, path, false))
        return false;
    add_unstamped(walker);
    return true;
}

static void walk_list(struct walker *walker, int root)
{
    struct listed_folder folder = {.path = g_string_new(NULL)};
    for (const char *const *file = walker->rules->files; *file; file++)
        if (!add_neighbour(walker, *file, &folder))
            visit_listed(walker, root, *file, &folder);
    g_string_free(folder.path, TRUE);
}

/* What tree_stamp_files passes over gets a closer look, which adds it anew or says why not. */
static void finish_files(struct walker *walker, int root)
{
    struct tree *tree = walker->tree;
    tree_stamp_files(tree, walker->rules, root);
    for (size_t i = 0, count = tree->files.count; i < count; i++) {
        if (!tree->files.items[i].needs_stamp)
            continue;
        g_string_assign(walker->path, tree->files.items[i].path);
        visit_file(walker, root, false);
    }
    VECTOR_KEEP(struct tree_file, file, &tree->files, !file->needs_stamp);
}

bool tree_walk(struct tree *tree, const struct walk_rules *rules, GError **error)
{
    *tree =
        (struct tree){.strings = g_string_chunk_new(1 << 16),
                      .unmatched = g_ptr_array_new(),
                      .private_readers = ALL_READERS,
                      .may_nest_repositories = rules->only != NULL,
                      .trimmed_tops = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    int root = open(rules->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (root < 0)
        return fail(error, ERROR_FAILED, "cannot read the source root %s: %s", rules->root,
                    g_strerror(errno));
    g_autoptr(GHashTable) selection = selection_new(rules->only);
    struct walker walker = {
        .selection = selection,
        .rules = rules,
        .tree = tree,
        .path = g_string_new(NULL),
        .excludes = excludes_new(rules->excludes, rules->root, rules->skips_dotfiles),
        .git_ignored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .asked_folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .linked_folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .admitted_folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .index_path = path_inside(rules->root, rules->index_path),
    };
    observe_folder(&walker);
    read_git_rules(&walker, root);
    if (rules->files)
        walk_list(&walker, root);
    else
        walk_root(&walker, root);
    if (!walker.error)
        finish_files(&walker, root);
    close(root);
    /* Some were only met on the way to the selection. */
    if (selection)
        VECTOR_KEEP(struct tree_file, file, &tree->files, selection_covers(selection, file->path));
    tree_sort(tree);
    if (!selection && !walker.error)
        excludes_list_unmatched(walker.excludes, tree->unmatched);

    g_string_free(walker.path, TRUE);
    excludes_free(walker.excludes);
    g_hash_table_unref(walker.git_ignored);
    g_hash_table_unref(walker.asked_folders);
    g_hash_table_unref(walker.linked_folders);
    g_hash_table_unref(walker.admitted_folders);
    if (walker.error)
        g_propagate_error(error, walker.error);
    return !walker.error;
}
