#include "cli/name_lookup.h"

static enum exit_status answer(struct reader *reader, const struct arguments *arguments,
                               GError **error)
{
    return name_lookup_answer(reader, arguments, BIT(ROLE_DEF), error);
}

const struct command def_command = {
    .name = "def",
    .operand = "NAME",
    .summary = "list the definitions of a name, locals included",
    .examples = "  sextant def kmalloc\n"
                "  sextant def RuntimeProfiler::Optimize\n"
                "  sextant def lock --kind member --path fs/,mm/\n"
                "  sextant def --at kernel/fork.c:166:9\n",
    .options = NAME_LOOKUP_OPTIONS,
    .answer = answer,
};
