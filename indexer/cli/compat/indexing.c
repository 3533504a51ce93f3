#include "cli/compat/indexing.h"

#include "cli/program.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

bool indexing_run(const char *const *arguments)
{
    g_autoptr(GPtrArray) argv = g_ptr_array_new_null_terminated(8, NULL, TRUE);
    g_ptr_array_add(argv, "sextant-index");
    for (; *arguments; arguments++)
        g_ptr_array_add(argv, (char *)*arguments);
    pid_t child = fork();
    if (child == 0)
        _exit(program_exec("sextant-index", (char **)argv->pdata));
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
        message_print("cannot run sextant-index: %s", g_strerror(errno));
        return false;
    }
    if (WIFSIGNALED(status))
        message_print("sextant-index was ended: %s", g_strsignal(WTERMSIG(status)));
    return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_DONE;
}

bool indexing_update_path(const char *index_path, const char *path)
{
    return indexing_run((const char *[]){"--quiet", "--db", index_path, "--only", path, NULL});
}
