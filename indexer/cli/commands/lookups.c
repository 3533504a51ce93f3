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
    .description =
        "Where a name is defined: file, line, kind and #if conditions. It also finds what "
        "macros define, and takes a frame of a stack trace. For the code itself, use show.",
    .examples = "  sextant def kmalloc\n"
                "  sextant def RuntimeProfiler::Optimize\n"
                "  sextant def lock --kind member --path fs/,mm/\n"
                "  sextant def --at kernel/fork.c:166:9\n"
                "  sextant def vfs_read+0x1a/0x90\n",
    .options = NAME_LOOKUP_OPTIONS "files-with-matches",
    .rare_options = "access context files-with-matches",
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
    .description =
        "Every use of a name in code, with its enclosing function; none in comments or "
        "strings. Type::member gives that member alone, and access=write its assignments.",
    .examples = "  sextant refs mutex_lock --path 'drivers/*.h'\n"
                "  sextant refs jiffies --access write,address\n"
                "  sextant refs --at kernel/fork.c:166:9\n"
                "  sextant refs 'operator+=' --json\n"
                "  sextant refs kfree --path '!drivers/' --limit 20 -C 2\n",
    .options = NAME_LOOKUP_OPTIONS "files-with-matches",
    .answer = answer_refs,
};
