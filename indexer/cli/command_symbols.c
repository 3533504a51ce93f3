#include "cli/command.h"
#include "cli/listing.h"
#include "cli/paths.h"

static void choose_outline(struct source *source, GArray *hits, G_GNUC_UNUSED void *data)
{
    source_outline(source, hits);
}

static void choose_all(struct source *source, GArray *hits, G_GNUC_UNUSED void *data)
{
    source_hits(source, hits);
}

static enum exit_status answer(struct reader *reader, const struct arguments *arguments,
                               GError **error)
{
    g_autoptr(GArray) file = paths_find_file(reader->query, arguments->operand, error);
    if (!file)
        return EXIT_TROUBLE;
    hit_chooser *choose = arguments_have(arguments, OPTION_ALL) ? choose_all : choose_outline;
    return listing_print(reader, arguments_have(arguments, OPTION_JSON), file, choose, NULL, error);
}

const struct command symbols_command = {
    .name = "symbols",
    .operand = "FILE",
    .summary = "list what a file defines and declares",
    .examples = "  sextant symbols kernel/fork.c\n"
                "  sextant symbols kernel/fork.c --all --json\n",
    .options = BIT(OPTION_ALL) | BIT(OPTION_COVERED) | BIT(OPTION_JSON) | BIT(OPTION_DB),
    .answer = answer,
};
