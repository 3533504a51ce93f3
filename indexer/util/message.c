#include "util/message.h"

#include "util/visible.h"

#include <stdio.h>

static _Thread_local GStrvBuilder *held;

void message_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GString) line = g_string_new(NULL);
    visible_append(line, slice_of(text));
    if (held)
        g_strv_builder_add(held, line->str);
    else
        fprintf(stderr, "sextant: %s\n", line->str);
}

void message_hold(void)
{
    g_strfreev(message_take());
    held = g_strv_builder_new();
}

char **message_take(void)
{
    g_autoptr(GStrvBuilder) messages = g_steal_pointer(&held);
    return messages ? g_strv_builder_end(messages) : NULL;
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
