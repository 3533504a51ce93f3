/* `def` and `refs`. */
#include "cli/request/name_lookup.h"

static enum exit_status answer_def(struct session *session, const struct arguments *arguments,
                                   GError **error)
{
    return name_lookup_answer(session, arguments, BIT(ROLE_DEF), error);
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
    .answer = answer_def,
};

static enum exit_status answer_refs(struct session *session, const struct arguments *arguments,
                                    GError **error)
{
    return name_lookup_answer(session, arguments, 0, error);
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
    .answer = answer_refs,
};
