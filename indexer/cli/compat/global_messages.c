#include "cli/compat/global_messages.h"

#include "cmdline/output.h"
#include "util/visible.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum global_status global_complain(const char *program, enum global_status status,
                                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) shown = g_string_new(NULL);
    visible_append(shown, slice_of(message));
    fprintf(stderr, "%s: %s.\n", program, shown->str);
    return status;
}

enum global_status global_report(const char *program, const GError *error)
{
    if (g_error_matches(error, SEXTANT_ERROR, ERROR_NO_INDEX))
        return global_complain(program, GLOBAL_NO_TAGS, "GTAGS not found");
    return global_complain(program, GLOBAL_FAILED, "%s", error->message);
}

void global_silence(void)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere > STDERR_FILENO) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
}

enum global_status global_print(const char *text)
{
    struct output output;
    output_open(&output);
    g_string_append(output.text, text);
    return output_close(&output, EXIT_DONE) == EXIT_DONE ? GLOBAL_DONE : GLOBAL_FAILED;
}

/* Plugins read the last word as the release whose features they may use. */
enum global_status global_print_version(const char *program)
{
    g_autofree char *text = g_strconcat(
        program, " (Sextant " SEXTANT_VERSION ", in place of GNU Global) 6.6.9\n", NULL);
    return global_print(text);
}
