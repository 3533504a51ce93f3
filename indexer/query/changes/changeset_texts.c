/* The texts of changed files. */
#include "git/objects.h"
#include "input/encodings.h"
#include "input/read.h"
#include "measure/measures.h"
#include "query/changes/changeset.h"
#include "query/files/file_history.h"
#include "query/files/repositories.h"
#include "snapshot/files.h"
#include "snapshot/revisions.h"
#include "snapshot/source_buffer.h"
#include "util/bytes.h"

/* Leaves `bytes` empty if it finds an obstacle. */
static bool read_blob(struct changeset *files, struct changeset_file *file, enum side side,
                      byte_vector *bytes, GError **error)
{
    const char *top = file->repository->top;
    struct git_object object = {0};
    g_strlcpy(object.id, file->blobs[side], sizeof object.id);
    g_autoptr(GError) problem = NULL;
    snapshot_pause(files->snapshot);
    if (objects_measure(files->measurer, top, (struct git_object *[]){&object}, 1, &problem)) {
        if (object.size > settings_number(&files->settings, SETTING_MAX_FILE_SIZE))
            file->obstacle = OBSTACLE_NOT_TEXT;
        else
            object_read(files->reader, top, object.id, NULL, bytes, &problem);
    }
    if (!problem)
        return true;
    file->obstacle = OBSTACLE_MISSING;
    if (g_error_matches(problem, HISTORY_ERROR, HISTORY_ABSENT))
        return true;
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

static bool load_side(struct changeset *files, struct changeset_file *file, enum side side,
                      struct source *source, GError **error)
{
    const char *path = file->paths[side];
    if (!path) {
        source_load_buffer(source, files->snapshot, "", slice_of(""));
        return true;
    }
    if (!file->blobs[side])
        return source_load_path(source, files->snapshot, path, error);

    const char *declared =
        encoding_of_path(path, settings_list(&files->settings, SETTING_ENCODING)).name;
    g_autoptr(byte_vector) bytes = byte_vector_new();
    if ((file->present_path &&
         !file_history_encoding(files->snapshot, file->present_path, &declared, error)) ||
        !read_blob(files, file, side, bytes, error))
        return false;
    g_autoptr(GBytes) converted = NULL;
    if (!file->obstacle && (is_binary_in(declared, slice_of_bytes(bytes)) ||
                            read_convert(slice_of_bytes(bytes), declared, &converted)))
        file->obstacle = OBSTACLE_NOT_TEXT;
    if (file->obstacle)
        return true;
    source_load_buffer(source, files->snapshot, path,
                       converted ? slice_of_gbytes(converted) : slice_of_bytes(bytes));
    if (side == SIDE_NEW && file->present_path)
        source_measure_as(source, files->snapshot, file->present_path);
    return true;
}

bool changeset_file_load(struct changeset *files, struct changeset_file *file,
                         struct source *const sources[SIDE_COUNT], GError **error)
{
    for (enum side side = SIDE_OLD; side < SIDE_COUNT && !file->obstacle; side++)
        if (!load_side(files, file, side, sources[side], error))
            return false;
    if (!file->obstacle)
        file->language = source_file(sources[file->paths[SIDE_NEW] != NULL])->language;
    return true;
}

/* Whether `held`, a file of the revision that ends at the repository's head, is that blob. */
static bool is_blob(const struct changeset *files, const struct repository *repository,
                    const struct indexed_file *held, const char *id)
{
    struct git_object blob = {0};
    g_strlcpy(blob.id, id, sizeof blob.id);
    if (!objects_measure(files->measurer, repository->top, (struct git_object *[]){&blob}, 1,
                         NULL) ||
        blob.size != held->size)
        return false;
    g_autofree char *name = repository_name_of(repository, held->path);
    g_autofree char *expression = g_strconcat(repository->head, ":", name, NULL);
    g_autofree char *found =
        repository_ask(repository, GIT_ARGUMENTS("rev-parse", "--quiet", "--verify", expression),
                       files->deadline, NULL);
    return g_strcmp0(found, id) == 0;
}

/* The same path is not enough: a secret may have entered the file after the revision. */
static bool holds_texts(const struct changeset *files, const struct changeset_file *file,
                        struct snapshot *revision, const struct indexed_file *held)
{
    g_autoptr(Repository) repository =
        query_repository_of(revision, held->path, files->deadline, NULL);
    snapshot_pause(files->snapshot);
    bool holds = repository != NULL;
    for (enum side side = SIDE_OLD; holds && side < SIDE_COUNT; side++)
        holds = !file->blobs[side] || is_blob(files, repository, held, file->blobs[side]) ||
                commits_are_in_history(repository, (const char *[]){file->commits[side], NULL},
                                       files->deadline);
    return holds;
}

static bool find_held(const struct changeset *files, const struct indexed_revision *revision,
                      const char **revision_names, GError **error)
{
    struct snapshot *other = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < files->files.count; i++) {
        const struct changeset_file *file = &files->files.items[i];
        if (revision_names[i] || file->present_path || file->obstacle)
            continue;
        other = other ? other : snapshot_open_revision(files->snapshot, revision, error);
        g_autoptr(file_vector) found =
            other ? snapshot_file(other, changeset_file_path(file), error) : NULL;
        ok = found != NULL;
        if (found && found->count && holds_texts(files, file, other, found->items))
            revision_names[i] = revision->name;
    }
    snapshot_free(other);
    return ok;
}

bool changeset_find_revisions(const struct changeset *files, const char **revision_names,
                              GError **error)
{
    const revision_vector *revisions = snapshot_revisions(files->snapshot, error);
    for (size_t i = revisions ? revisions->count : 0; i-- > 0;)
        if (!find_held(files, &revisions->items[i], revision_names, error))
            return false;
    return revisions != NULL;
}
