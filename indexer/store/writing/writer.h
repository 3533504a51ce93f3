/* Changes an index. The caller holds the lock that keeps other writers out.
 *
 * A run calls writer_start, adds contents and the segments that finish them, publishes once, and
 * tidies. Readers see nothing until it publishes, and it may be killed at any moment. */
#ifndef SEXTANT_STORE_WRITING_WRITER_H
#define SEXTANT_STORE_WRITING_WRITER_H

#include "config/saved_settings.h"
#include "store/store.h"
#include "store/writing/revision_writer.h"
#include "util/hash.h"
#include "util/replacement.h"
#include "util/stamp.h"

/* A path as a run finds and records it. */
struct file_state {
    const char *path;
    struct stamp stamp;
    int64_t content;        /* 0 if the file is skipped */
    int64_t analyser;       /* of its content */
    enum language language; /* likewise; in a new state, LANGUAGE_TEXT if it is not known */
    const char *problem;    /* why it is skipped, or NULL */
};

typedef VECTOR(struct file_state) file_state_vector;

/* The one at `path`, or NULL. `files` is in order of path. */
const struct file_state *file_state_find(const file_state_vector *files, const char *path);

struct new_content {
    int64_t id;
    struct content_hash hash;
    int64_t analyser;    /* all that its analysis depends on, besides the text */
    int64_t shared_text; /* as store_find_content gives it; if 0, its own is stored */
    int64_t checksum;    /* of the analysis record */
    enum language language;
    uint32_t lines, definitions, occurrences, postings;
    const char *problem; /* static: why it is indexed only in part; or NULL */
};

struct unit_table;

struct publication {
    struct unit_table
        *unit_table;  /* see store/writing/units.h; NULL if the compiler was not asked */
    const char *root; /* absolute, with no links */
    const struct saved_settings *saved_settings;
    const char *heads;            /* as git/heads.h writes them */
    const char *warnings;         /* as store_warnings gives them */
    const char *readers;          /* as store_readers gives them */
    file_state_vector added;      /* new paths, and new states of old ones */
    VECTOR(const char *) removed; /* paths that are gone, or that have a new state */
    file_state_vector restamped;  /* differ only in ctime or inode, which no reader sees */
    struct revision_changes revisions;
    struct run_report report;
    bool is_whole;   /* the run looked at every file */
    bool must_purge; /* what it drops must not stay in the file */
};

void publication_release(struct publication *publication);

/* A shard has the tables of an index and other marks, so that nothing takes one for the other. */
enum store_kind { STORE_INDEX, STORE_SHARD };

/* Opens the index at `path`, creating it if nothing is there. Never touches a file that is not
 * ours. The caller closes it with store_close. */
struct store *writer_open(const char *path, enum store_kind kind, GError **error);

/* Likewise, but fails if there is none. */
struct store *writer_open_existing(const char *path, enum store_kind kind, GError **error);

/* Likewise for an index, which keeps its format: an upgrade rewrites it all. Messages call it
 * `name`. */
struct store *writer_open_as_it_is(const char *path, const char *name, GError **error);

/* Makes an index in the empty file at `path`, with a rollback journal. Messages call it `name`. */
struct store *writer_open_journaled(const char *path, const char *name, GError **error);

/* Makes an index in a REPLACE_DATABASE_IN_TURN. Nobody can read it yet, so it keeps no log, and
 * each page is written once. */
struct store *writer_open_unlogged(const struct replacement *replacement, GError **error);

/* Closes that, or NULL, and if it `is_wanted` puts it in place. Returns whether it did. */
bool writer_close_unlogged(struct store *store, struct replacement *replacement, bool is_wanted,
                           GError **error);

/* Whether the file at `path` has the marks of that kind. This process must not have it open. */
bool store_is_at(const char *path, enum store_kind kind);

/* Fails with ERROR_FOREIGN if `path` is taken by anything but an index in our format. */
bool writer_may_replace(const char *path, enum store_kind kind, GError **error);

/* Deletes the index at `path`, if it is one of ours, however damaged. */
bool writer_delete(const char *path, enum store_kind kind, GError **error);

/* Opens a damaged index, to read what it still can. NULL if that is nothing. */
struct store *store_open_damaged(const char *path);

/* Within a transaction: drops what a killed run left unfinished, and gives the last id used. */
int64_t writer_drop_unfinished(struct store *store);

/* Does that, and gives the first id that is free for contents.
 * Of `publication`, only the root and the saved_settings need be set. */
bool writer_start(struct store *store, const struct publication *publication, int64_t *first_id,
                  GError **error);

/* Appends the current files in order of path. Their strings are put in `strings`. */
bool writer_current_files(struct store *store, file_state_vector *files, GStringChunk *strings,
                          GError **error);

/* Likewise for the file at `path`, and those below it. */
bool writer_files_at(struct store *store, const char *path, file_state_vector *files,
                     GStringChunk *strings, GError **error);

/* Sets `id` to that of the finished content with this `hash` and `analyser`, or to 0. Sets
 * `shared_text` to the stored text of any with that hash, or to 0. Also works on a store that is
 * open for reading. */
bool store_find_content(struct store *store, struct new_content *content, GError **error);

/* Whether it met a limit. A failure shows at the store's next use. */
bool store_content_is_partial(struct store *store, int64_t content);

/* Stores a content's records. It is not finished until a segment names it. */
bool writer_add_content(struct store *store, const struct new_content *content, struct slice text,
                        struct slice analysis, GError **error);

/* Commits `blocks`, as segment_builder_pack gives them, and with them their contents. */
bool writer_add_segment(struct store *store, struct slice blocks,
                        const struct new_content *contents, size_t count, GError **error);

/* Makes a new generation current if any file differs, and records the run; synced to disk. */
bool writer_publish(struct store *store, const struct publication *publication, GError **error);

/* Drops what neither the current generation nor the one current at writer_open needs, merges
 * segments, and gives free space back. */
bool writer_tidy(struct store *store, GError **error);

/* The same after a merge of so many shards. It lets their segments be, so that a merge only copies.
 */
bool writer_tidy_merged(struct store *store, size_t shards, GError **error);

/* The part of that which takes no time to speak of; the rest is left to a later run. */
bool writer_tidy_lightly(struct store *store, GError **error);

/* Whether a publication has asked for a purge that is not done yet, as after a kill. A failure
 * shows at the store's next use. */
bool writer_must_purge(struct store *store);

/* In place of a tidy: also overwrites what was dropped. Readers of the generation before get an
 * error. */
bool writer_purge(struct store *store, GError **error);

/* After a tidy: whether a reader kept it from moving the log into the index. */
bool writer_log_remains(const struct store *store);

/* For a private copy: drops all but its current generation, and leaves it one segment. */
bool writer_compact(struct store *store, GError **error);

#endif
