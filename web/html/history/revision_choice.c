#include "web/html/history/revision_choice.h"

#include "query/files/file_in_revision.h"
#include "snapshot/files.h"
#include "snapshot/source_buffer.h"
#include "web/http/url.h"

typedef struct revision *history_reader(struct file_history *history, const char *id,
                                        GError **error);

static struct revision *read_from_git(const struct request *request, const char *path,
                                      const char *id, history_reader *read, GError **error)
{
    g_autoptr(FileHistory) history = file_history_new(request->snapshot, path, error);
    return history ? read(history, id, error) : NULL;
}

static struct revision *find_file_at(const struct request *request, const char *path,
                                     const char *name, history_reader *read, GError **error)
{
    const revision_vector *all = snapshot_revisions(request->snapshot, error);
    if (!all)
        return NULL;
    g_autoptr(GError) unknown = NULL;
    const struct indexed_revision *indexed =
        snapshot_find_revision(request->snapshot, name, &unknown);
    if (!indexed && all->count && !revision_is_id(name)) {
        g_set_error_literal(error, SEXTANT_ERROR, ERROR_INVALID, unknown->message);
        return NULL;
    }
    if (!indexed)
        return read_from_git(request, path, name, read, error);
    /* An id means what it would without revisions, as far as history reaches. */
    struct revision *old =
        strcmp(indexed->name, name) != 0 ? read_from_git(request, path, name, read, NULL) : NULL;
    if (old)
        return old;
    struct revision *held = query_file_in_revision(request->snapshot, indexed, path, error);
    /* History knows the file's earlier names. */
    old =
        held && held->is_absent ? read_from_git(request, path, held->commit->id, read, NULL) : NULL;
    if (!old)
        return held;
    old->indexed_as = g_steal_pointer(&held->indexed_as);
    revision_free(held);
    return old;
}

struct revision *revision_choice_find(const struct request *request, const char *path,
                                      const char *name, GError **error)
{
    return find_file_at(request, path, name, file_history_revision_or_withheld, error);
}

bool revision_choice_read(const struct request *request, struct revision **revision, GError **error)
{
    *revision = NULL;
    const char *id = request_argument(request, "r");
    /* OpenGrok's links say "unknown" where it has no revision. */
    if (!id || strcmp(id, "unknown") == 0)
        return true;
    *revision = find_file_at(request, request->path, id, file_history_revision, error);
    if (!*revision || !(*revision)->is_absent)
        return *revision != NULL;
    g_clear_pointer(revision, revision_free);
    return fail(error, ERROR_NOT_FOUND, "revision %s has no file /%s", id, request->path);
}

bool revision_choice_redirect(const struct request *request, const struct revision *revision,
                              struct reply *reply, GError **error)
{
    if (!revision || !revision->indexed_as || revision->is_absent ||
        g_strcmp0(revision->indexed_as, request_argument(request, "rev")) == 0)
        return true;
    g_autoptr(file_vector) file = snapshot_file(request->snapshot, request->path, error);
    if (!file || file->count)
        return file != NULL;
    GString *target = reply_redirect(reply);
    url_path(target, request, "", slice_of(request->url_path + strlen(request->base_path)));
    for (guint i = 0; i < request->given->len; i += 2)
        if (strcmp(request->given->pdata[i], "rev") != 0)
            url_add(target, request->given->pdata[i], request->given->pdata[i + 1]);
    url_add(target, "rev", revision->indexed_as);
    return true;
}

GBytes *revision_choice_text(const struct request *request, const struct revision *revision,
                             GError **error)
{
    if (revision->decoded)
        return g_bytes_ref(revision->decoded);
    const char *declared;
    if (!file_history_encoding(request->snapshot, request->path, &declared, error))
        return NULL;
    struct slice bytes = git_output(revision->text);
    const char *encoding = encoding_choose(bytes, declared);
    GBytes *text = encoding ? encoding_decode(encoding, bytes, error) : g_bytes_ref(revision->text);
    if (!text)
        g_prefix_error(error, "in commit %.10s, ", revision->commit->id);
    return text;
}

bool revision_choice_load(const struct request *request, struct revision **revision, GError **error)
{
    if (!revision_choice_read(request, revision, error))
        return false;
    if (!*revision)
        return request_load_file(request, error);
    g_autoptr(GBytes) text = revision_choice_text(request, *revision, error);
    if (text)
        source_load_buffer(request->source, request->snapshot, request->path,
                           slice_of_gbytes(text));
    return text != NULL;
}
