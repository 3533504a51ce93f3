#include "snapshot/fresh.h"

#include "input/read.h"
#include "snapshot/lag.h"
#include "snapshot/overlay.h"
#include "snapshot/source_parts.h"
#include "store/records/saved_form.h"
#include "store/revisions.h"
#include "util/network_fs.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    SMALL_TREE_FILES = 10000,
    THOROUGH_TREE_FILES = 250000,
    CHANGES_MAX = 200, /* files that a comparison of the whole tree analyses */
    CHANGED_BYTES_MAX = 32 << 20,
    TOUCHED_MAX = 10000, /* files with a new stamp, which it reads to see whether they differ */
    /* Each walk to one file asks git, so that a few cost as much as a walk of the whole tree. */
    SINGLE_WALKS_MAX = 4,
};

struct freshness {
    struct file_checker checker; /* first, so that a pointer to it is one to this */
    int root;                    /* -1 if no descriptor was left for it */

    GMutex lock;         /* guards the rest */
    GHashTable *checked; /* struct overlay_file by path; NULL for a file that is as indexed */
    GPtrArray *changed;  /* owns the struct overlay_file */
    GStringChunk *paths;
    struct overlay_file gone;
    int64_t changes, changed_bytes;
    bool is_compared; /* with the whole tree, before the question */
    bool is_behind;   /* past the limits above */
    bool has_sought_tree, has_tree;
    unsigned single_walks;
    struct pending *whole; /* NULL until the whole tree has been walked */
    GError *failure;       /* of a walk or a read; no other walk is tried */
};

static void free_changed(void *file)
{
    overlay_file_release(file);
    g_free(file);
}

static bool has_tree(struct freshness *fresh, struct snapshot *snapshot)
{
    if (!fresh->has_sought_tree)
        fresh->has_tree = snapshot_find_tree(snapshot, NULL);
    fresh->has_sought_tree = true;
    return fresh->has_tree;
}

static struct overlay_file *gone(struct freshness *fresh)
{
    if (!fresh->gone.is_gone)
        overlay_file_pack(&fresh->gone, slice_of(""), LANGUAGE_TEXT);
    fresh->gone.is_gone = true;
    return &fresh->gone;
}

/* Only the text and the entities of `stored` may be used. */
static bool load_stored(struct source *stored, const struct snapshot *snapshot, const char *path)
{
    struct snapshot as_indexed = {.connection = snapshot->connection, .whole = &as_indexed};
    bool ok = source_load_path(stored, &as_indexed, path, NULL);
    stored->snapshot = NULL;
    return ok;
}

static struct overlay_file *analyse(struct freshness *fresh, struct snapshot *snapshot,
                                    const struct pending_file *file,
                                    const struct pending_text *read, bool with_words)
{
    struct overlay_file *changed = g_new0(struct overlay_file, 1);
    g_ptr_array_add(fresh->changed, changed);
    changed->file =
        (struct indexed_file){g_string_chunk_insert(fresh->paths, file->found.path),
                              .content = -(int64_t)fresh->changed->len, .mtime = read->stamp.mtime};
    if (with_words)
        changed->word_flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    overlay_file_pack(changed, slice_of_gbytes(read->text), read->language);
    changed->file.size = read->stamp.size;
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    saved_form_write(zstd, file->found.encoding,
                     read->saved ? slice_of_gbytes(read->saved) : slice_of(""), &changed->analysis);
    ZSTD_freeCCtx(zstd);
    g_autoptr(Source) stored = source_new();
    if (snapshot_has_precision(snapshot) && load_stored(stored, snapshot, file->found.path))
        overlay_file_carry_entities(changed, stored);
    return changed;
}

/* What stands in for `file`; NULL if it is as indexed. If it cannot be read for now, it is left
 * out with a warning, since its old lines may be gone. */
static struct overlay_file *read_afresh(struct freshness *fresh, struct snapshot *snapshot,
                                        const struct pending *pending,
                                        const struct pending_file *file, bool with_words)
{
    struct pending_text read;
    if (!pending_read(pending, file, &read, fresh->failure ? NULL : &fresh->failure))
        return file->content ? gone(fresh) : NULL;
    struct overlay_file *changed = !lag_is_change(snapshot, file, &read) ? NULL
                                   : read.text ? analyse(fresh, snapshot, file, &read, with_words)
                                               : gone(fresh);
    pending_text_clear(&read);
    fresh->changes += changed != NULL;
    fresh->changed_bytes += changed ? changed->file.size : 0;
    fresh->is_behind |= fresh->changes > CHANGES_MAX;
    return changed;
}

static struct pending *walk(struct freshness *fresh, struct snapshot *snapshot, const char *path)
{
    if (!fresh->whole && !fresh->failure && path)
        return pending_find(snapshot_store(snapshot), path, &fresh->failure);
    if (!fresh->whole && !fresh->failure)
        fresh->whole = pending_find(snapshot_store(snapshot), NULL, &fresh->failure);
    return fresh->whole;
}

static bool has_indexed_bytes(const struct freshness *fresh, struct snapshot *snapshot,
                              const char *path)
{
    g_autoptr(Source) stored = source_new();
    g_autoptr(byte_vector) bytes = byte_vector_new();
    return load_stored(stored, snapshot, path) &&
           !read_source(fresh->root, path, true, source_size(stored), bytes, &(struct stamp){0}) &&
           slice_equal(source_text(stored), slice_of_bytes(bytes));
}

/* As read_afresh, for a file of the index whose stamp has changed. Where the rules cannot be
 * learnt, it is left out: its old text is wrong, and its new text may be private. */
static struct overlay_file *read_one(struct freshness *fresh, struct snapshot *snapshot,
                                     const char *path, bool with_words)
{
    struct pending *pending =
        walk(fresh, snapshot, ++fresh->single_walks <= SINGLE_WALKS_MAX ? path : NULL);
    const struct pending_file *file = pending ? pending_file_at(pending, path) : NULL;
    struct overlay_file *changed = NULL;
    if (file)
        changed = read_afresh(fresh, snapshot, pending, file, with_words);
    else if (!pending && !has_indexed_bytes(fresh, snapshot, path))
        changed = gone(fresh);
    if (pending != fresh->whole)
        pending_free(pending);
    return changed;
}

static bool has_indexed_stamp(const struct freshness *fresh, struct snapshot *snapshot,
                              const struct indexed_file *file)
{
    struct stamp indexed = {file->size, file->mtime, file->ctime, file->inode};
    g_autofree char *absolute =
        fresh->root < 0 ? g_build_filename(snapshot_root(snapshot), file->path, NULL) : NULL;
    struct stat status;
    int result = absolute ? stat(absolute, &status) : fstatat(fresh->root, file->path, &status, 0);
    return result == 0 && stamp_equal(indexed, stamp_of(&status));
}

static const struct overlay_file *check(struct file_checker *checker, struct snapshot *snapshot,
                                        const struct indexed_file *file, bool with_words)
{
    struct freshness *fresh = (struct freshness *)checker;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&fresh->lock);
    bool is_same = true;
    if (!g_hash_table_contains(fresh->checked, file->path)) {
        g_mutex_unlock(&fresh->lock);
        is_same = has_indexed_stamp(fresh, snapshot, file);
        g_mutex_lock(&fresh->lock);
    }
    struct overlay_file *changed = NULL;
    bool is_known =
        g_hash_table_lookup_extended(fresh->checked, file->path, NULL, (void **)&changed);
    bool lacks_words = with_words && changed && !changed->is_gone && !changed->word_flags;
    if (is_known && !lacks_words)
        return changed;
    /* A walk may know that a rule has come to leave out a file that has not changed. */
    if (lacks_words || fresh->is_compared || (!is_same && has_tree(fresh, snapshot)))
        changed = read_one(fresh, snapshot, file->path, with_words);
    g_hash_table_insert(fresh->checked, g_string_chunk_insert(fresh->paths, file->path), changed);
    return changed;
}

/* The snapshot with all that has changed in its overlay. Past the limits, or if the tree cannot be
 * walked, it looks at the other files as they are read. */
static struct snapshot *compare_tree(struct freshness *fresh, struct snapshot *snapshot)
{
    struct snapshot *compared = snapshot_derive_overlay(snapshot);
    struct pending *pending = walk(fresh, snapshot, NULL);
    fresh->is_compared = pending != NULL;
    fresh->changes = fresh->changed_bytes = 0;
    size_t count = pending ? pending_files(pending)->count : 0;
    fresh->is_behind = count > TOUCHED_MAX;
    for (size_t i = 0; i < count && !fresh->is_behind; i++) {
        const struct pending_file *file = &pending_files(pending)->items[i];
        struct overlay_file *changed = read_afresh(fresh, snapshot, pending, file, true);
        if (changed)
            g_hash_table_insert(compared->overlay, (char *)file->found.path, changed);
        fresh->is_behind |= fresh->changed_bytes > CHANGED_BYTES_MAX && i + 1 < count;
    }
    if (!pending || fresh->is_behind)
        compared->checker = &fresh->checker;
    return compared;
}

/* What was worked out for one question may point to files that the next one does not have. */
static void forget_question(struct snapshot *snapshot)
{
    cache_clear(&snapshot->connection->own_cache);
    cache_clear(&snapshot->connection->shared_cache);
}

static void ask_of_large_tree(struct freshness *fresh, struct snapshot *snapshot,
                              fresh_question *ask, void *data)
{
    struct snapshot *checking = snapshot_derive(snapshot);
    checking->whole = checking;
    checking->checker = &fresh->checker;
    if (ask(checking, data) || !has_tree(fresh, snapshot))
        return;
    struct snapshot *compared = compare_tree(fresh, snapshot);
    if (!snapshot_has_overlay(compared))
        return;
    forget_question(snapshot);
    ask(compared, data);
}

static char *warning_of(const struct freshness *fresh)
{
    if (fresh->failure)
        return g_strdup_printf("new and changed files are left out of this answer: %s",
                               fresh->failure->message);
    if (fresh->is_behind)
        return g_strdup("the index is far behind the tree, so this answer may lack new lines; run "
                        "'sextant index'");
    /* What a changed file has lost, as by a rename, may be in a file that was not looked at. */
    if (fresh->changes && !fresh->is_compared)
        return g_strdup("the tree has changed, so this answer may lack lines that are new or have "
                        "moved to another file; run 'sextant index'");
    return NULL;
}

static char *ask_fresh(struct snapshot *snapshot, int64_t small_tree_files, fresh_question *ask,
                       void *data)
{
    assert(snapshot->whole == snapshot && !snapshot->overlay && !snapshot->checker);
    struct store *store = snapshot_store(snapshot);
    const char *root = snapshot_root(snapshot);
    bool is_fixed = store_is_snapshot(store) || store_picked_revision(store);
    struct freshness fresh = {.checker.check = check,
                              .root =
                                  is_fixed ? -1 : open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (is_fixed || (fresh.root < 0 && !is_shortage(g_strerror(errno)))) {
        ask(snapshot, data);
        return NULL;
    }
    g_mutex_init(&fresh.lock);
    fresh.checked = g_hash_table_new(g_str_hash, g_str_equal);
    fresh.changed = g_ptr_array_new_with_free_func(free_changed);
    fresh.paths = g_string_chunk_new(1 << 10);

    if (store_file_count(store) > small_tree_files || network_fs_name(root))
        ask_of_large_tree(&fresh, snapshot, ask, data);
    else
        ask(has_tree(&fresh, snapshot) ? compare_tree(&fresh, snapshot) : snapshot, data);

    char *warning = warning_of(&fresh);
    forget_question(snapshot);
    g_clear_error(&fresh.failure);
    pending_free(fresh.whole);
    overlay_file_release(&fresh.gone);
    g_string_chunk_free(fresh.paths);
    g_ptr_array_unref(fresh.changed);
    g_hash_table_unref(fresh.checked);
    g_mutex_clear(&fresh.lock);
    if (fresh.root >= 0)
        close(fresh.root);
    return warning;
}

char *snapshot_ask_fresh(struct snapshot *snapshot, fresh_question *ask, void *data)
{
    return ask_fresh(snapshot, SMALL_TREE_FILES, ask, data);
}

char *snapshot_ask_fresh_thoroughly(struct snapshot *snapshot, fresh_question *ask, void *data)
{
    return ask_fresh(snapshot, THOROUGH_TREE_FILES, ask, data);
}
