/* A shard: one machine's share of a tree, in the tables of an index.
 *
 * A run writes it as it writes an index, and then finishes it. Only then is it one file with no
 * log, which can be copied or read over a network, and only then does a merge accept it. */
#ifndef SEXTANT_STORE_SHARDS_SHARD_H
#define SEXTANT_STORE_SHARDS_SHARD_H

#include "store/writing/writer.h"
#include "util/permissions.h"

/* Which share, from 1, of how many. A `count` of 0 means the whole tree. */
struct shard_place {
    unsigned number, count;
};

/* A merge has all of them open at once. */
enum { SHARDS_MAX = 1000 };

/* What a merge must know, besides the rows. Shards belong together if their digests are equal. */
struct shard_manifest {
    struct shard_place place;
    int64_t program_digest;  /* of the versions of Sextant and its analysers */
    int64_t files_digest;    /* of the whole tree's paths and sizes, and what is skipped */
    int64_t commands_digest; /* of all compile commands, and the version of libclang */
    /* Those who may read all that it holds. The second counts the folders that also hide the shard
     * itself, which the first passes over. */
    struct readers readers, readers_elsewhere;
    int64_t purges;       /* how many of its runs dropped text that had to be overwritten */
    char *empty_projects; /* folders that are there, but have no files; each ends with a slash */
};

/* The `text` of a file that the shard has not read. */
enum { TEXT_UNREAD = 1 };

/* A file of the whole tree as a shard saw it, whichever share it is in. */
struct listed_file {
    uint64_t path;  /* a hash */
    uint64_t stamp; /* likewise */
    int64_t size;
    int64_t text;      /* its text id, TEXT_UNREAD, or 0 if it is skipped */
    bool is_converted; /* its text differs from its bytes */
};

DEFINE_VECTOR(listed_file_vector, struct listed_file)

/* Opens a finished shard, and keeps runs from changing it until store_close. */
struct store *shard_open(const char *path, GError **error);

/* Compares every page of that with its checksum. */
bool shard_verify(struct store *shard, GError **error);

/* Fails if `path` is a shard with another place. Changes nothing. */
bool shard_check_place(const char *path, struct shard_place place, GError **error);

/* Fills `manifest` as the last run left it. The caller frees its `empty_projects`. */
bool shard_read_manifest(struct store *shard, struct shard_manifest *manifest, GError **error);

/* Appends the files in order of path. */
bool shard_read_listing(struct store *shard, listed_file_vector *listing, GError **error);

/* These two write in the transaction that is open, or start one. */
void shard_write_listing(struct store *shard, const listed_file_vector *listing);
void shard_write_manifest(struct store *shard, const struct shard_manifest *manifest);

/* A run's last step before store_close. */
bool shard_finish(struct store *shard, GError **error);

#endif
