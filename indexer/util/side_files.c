#include "util/side_files.h"

#include <glib.h>
#include <unistd.h>

#define WAL_SUFFIXES "-wal", "-shm"
#define LOG_SUFFIXES                                                                     \
    WAL_SUFFIXES, "-journal", PUBLISHED_SUFFIX, DRAFT_SUFFIX, (DRAFT_SUFFIX "-journal"), \
        (DRAFT_SUFFIX "-wal"), (DRAFT_SUFFIX "-shm")

const char *const wal_suffixes[] = {WAL_SUFFIXES, NULL};
const char *const side_suffixes[] = {LOG_SUFFIXES,
                                     LOCK_SUFFIX,
                                     QUEUE_SUFFIX,
                                     UNFINISHED_SUFFIX,
                                     IMPORTS_SUFFIX,
                                     (IMPORTS_SUFFIX "-journal"),
                                     (IMPORTS_SUFFIX UNFINISHED_SUFFIX),
                                     NULL};

bool is_file_of_index(const char *path, const char *index_path)
{
    if (!g_str_has_prefix(path, index_path))
        return false;
    const char *suffix = path + strlen(index_path);
    return !*suffix || g_strv_contains(side_suffixes, suffix);
}

bool side_files_remove_logs(const char *path)
{
    static const char *const suffixes[] = {LOG_SUFFIXES};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *log = g_strconcat(path, suffixes[i], NULL);
        if (access(log, F_OK) == 0 && unlink(log) != 0)
            return false;
    }
    return true;
}
