/* /permalink/PATH: leads to a file's text, as indexed or at `r`, by the id of its commit. */
#include "query/files/repositories.h"
#include "web/html/history/commits.h"
#include "web/html/history/revision_choice.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

/* The commit that has the indexed text. The caller owns it; NULL is failure. */
static struct revision *find_committed(const struct request *request, GError **error)
{
    if (!request_load_file(request, error))
        return NULL;
    g_autoptr(Repository) repository =
        query_repository_of(request->snapshot, request->path, git_deadline(), error);
    g_autoptr(FileHistory) history =
        repository ? file_history_new(request->snapshot, request->path, error) : NULL;
    g_autoptr(Revision) revision =
        history ? file_history_revision(history, repository->head, error) : NULL;
    g_autoptr(GBytes) text = revision ? revision_choice_text(request, revision, error) : NULL;
    g_autoptr(Diff) diff =
        text ? diff_new(slice_of_gbytes(text), source_text(request->source), git_deadline(), error)
             : NULL;
    if (!diff)
        return NULL;
    if (diff->hunks->count == 0)
        return g_steal_pointer(&revision);
    g_set_error(error, HISTORY_ERROR, HISTORY_ABSENT,
                "/%s has changes that are not committed, so no link to it would last",
                request->path);
    return NULL;
}

bool page_permalink(const struct request *request, struct reply *reply, GError **error)
{
    g_autoptr(Revision) revision = NULL;
    if (!revision_choice_read(request, &revision, error) ||
        (!revision && !(revision = find_committed(request, error))))
        return false;
    commit_url(reply_redirect(reply), request, "/xref/", request->path, revision->commit->id);
    return true;
}
