/* A static program cannot load modules, so the linker is given these in place of the functions that
 * need them. SQLite and GLib name most of those only in parts that Sextant never calls. */
#include "util/process.h"

#include <errno.h>
#include <pwd.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

void *no_library(void);
struct passwd *no_user(void);
int no_user_database(void);
char *convert_by_command(const char *bytes, gssize length, const char *to, const char *from,
                         gsize *converted, gsize *written, GError **error);

void *no_library(void)
{
    return NULL;
}

struct passwd *no_user(void)
{
    return NULL;
}

int no_user_database(void)
{
    return ENOENT;
}

/* As g_convert, which a lookup needs for a changed file that is not in UTF-8. */
char *convert_by_command(const char *bytes, gssize length, const char *to, const char *from,
                         gsize *converted, gsize *written, GError **error)
{
    const char *command[] = {"iconv", "-f", from, "-t", to, NULL};
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    struct child child = {.pipes = {-1, -1}, .output = {text}};
    int input = memfd_create("text", MFD_CLOEXEC);
    bool ok = input >= 0 && pwrite(input, bytes, (size_t)length, 0) == length &&
              g_spawn_async_with_pipes_and_fds(NULL, command, NULL, flags, NULL, NULL, input, -1,
                                               -1, NULL, NULL, 0, &child.pid, NULL,
                                               &child.pipes[CHILD_STDOUT], NULL, NULL);
    if (input >= 0)
        close(input);
    while (ok && !child_is_done(&child))
        children_read(&child, 1, -1);
    if (!ok || child_reap(&child) != 0) {
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "iconv failed to convert from %s", from);
        return NULL;
    }
    if (converted)
        *converted = (gsize)length;
    if (written)
        *written = text->len;
    return g_string_free(g_steal_pointer(&text), FALSE);
}
