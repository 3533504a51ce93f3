#include "git/plain_repository.h"

#include "git/repository.h"

#include <unistd.h>

/* What history needs of the repository's common folder: see gitrepository-layout(5). */
static const char *const linked[] = {"objects", "refs", "packed-refs", "shallow", "info"};

static GBytes *run_without_settings(struct git_call call)
{
    g_autofree char *folder = g_dir_make_tmp("sextant-git-XXXXXX", NULL);
    if (!folder)
        return NULL;
    g_autofree char *common = repository_common_folder(call.folder);
    char *links[G_N_ELEMENTS(linked)];
    bool ok = true;
    for (size_t i = 0; i < G_N_ELEMENTS(linked); i++) {
        g_autofree char *target = g_build_filename(common, linked[i], NULL);
        links[i] = g_build_filename(folder, linked[i], NULL);
        ok = ok && symlink(target, links[i]) == 0;
    }
    call.common_folder = folder;
    GBytes *output = ok ? git_run(&call, NULL) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(linked); i++) {
        unlink(links[i]);
        g_free(links[i]);
    }
    rmdir(folder);
    return output;
}

GBytes *git_run_despite_settings(const struct git_call *call, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    GBytes *output = git_run_cached(call, &refusal);
    if (g_error_matches(refusal, HISTORY_ERROR, HISTORY_REFUSED))
        output = run_without_settings(*call);
    if (!output)
        g_propagate_error(error, g_steal_pointer(&refusal));
    return output;
}
