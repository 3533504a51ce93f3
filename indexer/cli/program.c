#include "cli/program.h"

#include <errno.h>
#include <unistd.h>

enum exit_status program_exec(const char *name, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *self = g_file_read_link("/proc/self/exe", &error);
    if (!self) {
        message_print("cannot find %s: %s", name, error->message);
        return EXIT_TROUBLE;
    }

    g_autofree char *beside = g_path_get_dirname(self);
    g_autofree char *libexec = g_canonicalize_filename("../libexec/sextant", beside);
    const char *const folders[] = {beside, libexec};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *program = g_build_filename(folders[i], name, NULL);
        argv[0] = program;
        execv(program, argv);
        argv[0] = NULL;
        if (errno != ENOENT) {
            message_print("cannot run %s: %s", program, g_strerror(errno));
            return EXIT_TROUBLE;
        }
    }
    message_print("cannot find %s in %s or %s; it must be installed with sextant", name, beside,
                  libexec);
    return EXIT_TROUBLE;
}
