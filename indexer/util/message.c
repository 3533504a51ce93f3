#include "util/message.h"

#include "util/visible.h"

#include <stdio.h>

static GString *held;

void message_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GString) line = g_string_new("sextant: ");
    visible_append(line, slice_of(text));
    g_string_append_c(line, '\n');
    if (held)
        g_string_append(held, line->str);
    else
        fputs(line->str, stderr);
}

void message_hold(void)
{
    held = held ? g_string_truncate(held, 0) : g_string_new(NULL);
}

void message_release(void)
{
    g_autoptr(GString) lines = g_steal_pointer(&held);
    if (lines)
        fputs(lines->str, stderr);
}

enum exit_status message_error(const GError *error)
{
    message_print("%s", error->message);
    return EXIT_TROUBLE;
}

const char *message_plural(gint64 count)
{
    return count == 1 ? "" : "s";
}
