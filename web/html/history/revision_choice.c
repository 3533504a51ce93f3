#include "web/html/history/revision_choice.h"

#include "snapshot/source_buffer.h"

bool revision_choice_read(const struct request *request, struct revision **revision, GError **error)
{
    *revision = NULL;
    const char *id = request_argument(request, "r");
    /* OpenGrok's links say "unknown" where it has no revision. */
    if (!id || strcmp(id, "unknown") == 0)
        return true;
    g_autoptr(FileHistory) history = file_history_new(request->snapshot, request->path, error);
    if (history)
        *revision = file_history_revision(history, id, error);
    return *revision != NULL;
}

GBytes *revision_choice_text(const struct request *request, const struct revision *revision,
                             GError **error)
{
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
