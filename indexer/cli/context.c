#include "cli/context.h"

enum { MAX_CONTEXT = 1000000 };

bool context_read(const struct arguments *arguments, struct line_listing *listing, GError **error)
{
    listing->as_json = arguments_have(arguments, OPTION_JSON);
    if (!arguments_number(arguments, OPTION_CONTEXT, 0, MAX_CONTEXT, &listing->before, error))
        return false;
    listing->after = listing->before;
    return arguments_number(arguments, OPTION_BEFORE, 0, MAX_CONTEXT, &listing->before, error) &&
           arguments_number(arguments, OPTION_AFTER, 0, MAX_CONTEXT, &listing->after, error);
}
