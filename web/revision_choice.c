#include "revision_choice.h"

#include "query/source_buffer.h"

bool revision_choice_read(const struct request *request, struct revision **revision, GError **error)
{
    *revision = NULL;
    const char *id = request_argument(request, "r");
    /* OpenGrok's links say "unknown" where it has no revision. */
    if (!id || strcmp(id, "unknown") == 0)
        return true;
    g_autoptr(FileHistory) history = file_history_new(request->query, request->path, error);
    if (history)
        *revision = file_history_revision(history, id, error);
    return *revision != NULL;
}

bool revision_choice_load(const struct request *request, struct revision **revision, GError **error)
{
    if (!revision_choice_read(request, revision, error))
        return false;
    if (*revision)
        source_load_buffer(request->source, request->query, request->path,
                           git_output((*revision)->text));
    return *revision || request_load_file(request, error);
}
