#include "cli/context.h"

enum { MAX_CONTEXT = 1000000 };

/* Leaves `*count` alone if the option was not used. */
static bool read_count(const struct arguments *arguments, enum option_id option, guint *count,
                       GError **error)
{
    const char *text = arguments_value(arguments, option);
    guint64 number = *count;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, MAX_CONTEXT, &number, NULL))
        return fail(error, ERROR_INVALID, "--%s needs a number from 0 to %d, but got '%s'",
                    option_specs[option].name, MAX_CONTEXT, text);
    *count = (guint)number;
    return true;
}

bool context_read(const struct arguments *arguments, struct line_listing *listing, GError **error)
{
    listing->as_json = arguments_have(arguments, OPTION_JSON);
    if (!read_count(arguments, OPTION_CONTEXT, &listing->before, error))
        return false;
    listing->after = listing->before;
    return read_count(arguments, OPTION_BEFORE, &listing->before, error) &&
           read_count(arguments, OPTION_AFTER, &listing->after, error);
}
