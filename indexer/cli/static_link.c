/* A static program cannot load the modules that these four need. SQLite and GLib name them, in
 * parts that Sextant never calls, so the linker is given these in their place. */
#include <errno.h>
#include <pwd.h>
#include <stddef.h>

void *no_library(void);
struct passwd *no_user(void);
int no_user_database(void);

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
