#include "mcp/workspace.h"

#include "util/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { WAIT_SECONDS = 25 };

struct workspace {
    char *client_folder, *folder, *other_root;
    bool is_named;
    char *db, *config;    /* absolute, or NULL */
    struct child indexer; /* owns its output */
};

static char *absolute_path(const char *option, const char *variable)
{
    const char *path = option ? option : g_getenv(variable);
    return path && *path ? g_canonicalize_filename(path, NULL) : NULL;
}

static bool enter(const char *folder, GError **error)
{
    return chdir(folder) == 0 ||
           fail(error, ERROR_FAILED, "cannot enter %s: %s", folder, g_strerror(errno));
}

struct workspace *workspace_new(const char *folder, struct index_choice index, GError **error)
{
    struct workspace *workspace = g_new(struct workspace, 1);
    *workspace = (struct workspace){.client_folder = g_get_current_dir(),
                                    .is_named = folder != NULL,
                                    .db = absolute_path(index.db, "SEXTANT_DB"),
                                    .config = absolute_path(index.config, "SEXTANT_CONFIG"),
                                    .indexer.output[CHILD_STDERR] = g_string_new(NULL)};
    if (folder && !enter(folder, error))
        g_clear_pointer(&workspace, workspace_free);
    else
        workspace->folder = g_get_current_dir();
    return workspace;
}

void workspace_free(struct workspace *workspace)
{
    if (workspace->indexer.pid)
        child_reap(&workspace->indexer);
    g_string_free(workspace->indexer.output[CHILD_STDERR], TRUE);
    g_free(workspace->client_folder);
    g_free(workspace->folder);
    g_free(workspace->other_root);
    g_free(workspace->db);
    g_free(workspace->config);
    g_free(workspace);
}

static bool is_same_folder(const char *one, const char *other)
{
    g_autofree char *left = realpath(one, NULL), *right = realpath(other, NULL);
    return left && g_strcmp0(left, right) == 0;
}

static bool start_indexer(struct workspace *workspace, GError **error)
{
    /* Clients with no project open start their servers in these. */
    if (!workspace->is_named && !workspace->config &&
        (is_same_folder(".", "/") || is_same_folder(".", g_get_home_dir())))
        return fail(error, ERROR_NO_INDEX,
                    "there is no index, and %s is unlikely to be a source tree; have the client "
                    "run 'sextant mcp DIR'",
                    workspace->folder);
    g_autofree char *program = program_find("sextant-index", error);
    if (!program)
        return false;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, "--quiet", "--wait", NULL);
    if (workspace->db)
        g_strv_builder_add_many(builder, "--db", workspace->db, NULL);
    if (workspace->config)
        g_strv_builder_add_many(builder, "--config", workspace->config, NULL);
    if (workspace->is_named)
        g_strv_builder_add(builder, workspace->folder);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    struct child *indexer = &workspace->indexer;
    indexer->pipes[CHILD_STDOUT] = -1;
    g_string_truncate(indexer->output[CHILD_STDERR], 0);
    return g_spawn_async_with_pipes(
        NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
        &indexer->pid, NULL, NULL, &indexer->pipes[CHILD_STDERR], error);
}

static bool await_indexer(struct workspace *workspace, GError **error)
{
    struct child *indexer = &workspace->indexer;
    int64_t deadline = g_get_monotonic_time() + WAIT_SECONDS * G_TIME_SPAN_SECOND;
    for (int64_t left; !child_is_done(indexer) && (left = deadline - g_get_monotonic_time()) > 0;)
        children_read(indexer, 1, (int)(left / G_TIME_SPAN_MILLISECOND) + 1);
    if (!child_is_done(indexer))
        return fail(error, ERROR_BUSY, "%s is being indexed for the first time; ask again",
                    workspace->folder);
    char *said = indexer->output[CHILD_STDERR]->str;
    fputs(said, stderr);
    const char *last = strrchr(g_strchomp(said), '\n');
    return child_reap(indexer) == 0 ||
           fail(error, ERROR_FAILED, "the tree could not be indexed: %s",
                last    ? last + 1
                : *said ? said
                        : "sextant-index was ended");
}

static struct snapshot *open_index(const struct workspace *workspace, GError **error)
{
    g_autofree char *found =
        index_locate((struct index_choice){workspace->db, workspace->config}, error);
    if (!found)
        return NULL;
    g_autofree char *path = g_canonicalize_filename(found, NULL);
    struct snapshot *snapshot = snapshot_new(path);
    if (!snapshot_begin(snapshot, false, error))
        g_clear_pointer(&snapshot, snapshot_free);
    return snapshot;
}

struct snapshot *workspace_begin(struct workspace *workspace, GError **error)
{
    if (!enter(workspace->folder, error) ||
        (workspace->indexer.pid && !await_indexer(workspace, error)))
        return NULL;
    g_autoptr(GError) failure = NULL;
    struct snapshot *snapshot = open_index(workspace, &failure);
    if (!g_error_matches(failure, SEXTANT_ERROR, ERROR_NO_INDEX) && failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (failure && start_indexer(workspace, error) && await_indexer(workspace, error))
        snapshot = open_index(workspace, error);

    /* An index whose tree is gone gives paths from the root wherever it is asked. */
    const char *root = snapshot ? snapshot_root(snapshot) : NULL;
    g_clear_pointer(&workspace->other_root, g_free);
    if (root && chdir(root) == 0 && !is_same_folder(root, workspace->client_folder))
        workspace->other_root = g_strdup(root);
    return snapshot;
}

const char *workspace_other_root(const struct workspace *workspace)
{
    return workspace->other_root;
}
