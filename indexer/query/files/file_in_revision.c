#include "query/files/file_in_revision.h"

#include "query/files/repositories.h"
#include "snapshot/files.h"
#include "snapshot/source.h"

/* Of its commit alone. `repository` may be NULL. */
static struct log *describe_commit(const struct repository *repository,
                                   const struct indexed_revision *indexed)
{
    g_autoptr(Log) read = repository ? log_read(repository, repository->head,
                                                GIT_ARGUMENTS("--max-count=1", "--no-renames"), "",
                                                git_deadline(), NULL)
                                     : NULL;
    if (read && read->commits->count)
        return g_steal_pointer(&read);
    struct log *log = log_new();
    char *id = g_strdup(indexed->commit);
    g_ptr_array_add(log->outputs, g_bytes_new_take(id, strlen(id)));
    *vector_push(log->commits) =
        (struct commit){id, .parents = "", .author = "", .time = indexed->date, .message = ""};
    return log;
}

struct revision *query_file_in_revision(struct snapshot *snapshot,
                                        const struct indexed_revision *indexed, const char *path,
                                        GError **error)
{
    struct snapshot *other = snapshot_open_revision(snapshot, indexed, error);
    g_autoptr(file_vector) file = other ? snapshot_file(other, path, error) : NULL;
    g_autoptr(Revision) revision = NULL;
    struct source *source = source_new();
    if (file && (!file->count || source_load(source, other, file->items, error))) {
        GString *saved = g_string_new(NULL), *text = g_string_new(NULL);
        if (file->count) {
            source_append_saved(source, saved);
            append_slice(text, source_text(source));
        }
        snapshot_pause(snapshot); /* git runs next */
        g_autoptr(Repository) repository = query_repository_of(other, path, git_deadline(), NULL);
        struct log *log = describe_commit(repository, indexed);
        revision = g_new(struct revision, 1);
        *revision =
            (struct revision){log,
                              log_commit(log, 0),
                              repository ? repository_name_of(repository, path) : g_strdup(path),
                              .text = g_string_free_to_bytes(saved),
                              .indexed_as = g_strdup(indexed->name),
                              .decoded = g_string_free_to_bytes(text),
                              .is_absent = !file->count};
    }
    bool ok = revision && source_check(source, error);
    source_free(source);
    snapshot_free(other);
    return ok ? g_steal_pointer(&revision) : NULL;
}
