#include "cli/name_lookup.h"

static enum exit_status answer(struct reader *reader, const struct arguments *arguments,
                               GError **error)
{
    return name_lookup_answer(reader, arguments, 0, error);
}

const struct command refs_command = {
    .name = "refs",
    .operand = "NAME",
    .summary = "list every occurrence of a name in code, definitions included",
    .examples = "  sextant refs mutex_lock --path 'drivers/*.h'\n"
                "  sextant refs jiffies --access write,address\n"
                "  sextant refs --at kernel/fork.c:166:9\n"
                "  sextant refs 'operator+=' --json\n",
    .options = NAME_LOOKUP_OPTIONS,
    .answer = answer,
};
