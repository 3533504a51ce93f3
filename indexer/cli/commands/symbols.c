#include "cli/output/listing.h"
#include "cli/output/paths.h"
#include "cmdline/command.h"

static enum file_verdict choose(struct source *source,
                                G_GNUC_UNUSED const struct indexed_file *file,
                                struct hit_range *range, hit_vector *hits, void *data,
                                G_GNUC_UNUSED GError **error)
{
    const bool *wants_all = data;
    (*wants_all ? source_hits_in : source_outline_in)(source, range, hits);
    return hits->count ? FILE_SHOWN : FILE_LEFT_OUT;
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    g_autoptr(file_vector) file = paths_find_file(session->snapshot, arguments->operand, error);
    if (!file)
        return EXIT_TROUBLE;
    bool wants_all = arguments_have(arguments, OPTION_ALL);
    struct line_listing listing = {.as_json = arguments_have(arguments, OPTION_JSON),
                                   .is_by_occurrence = true,
                                   .choose = choose,
                                   .data = &wants_all};
    return listing_print_lines(session, file, &listing, error);
}

const struct command symbols_command = {
    .name = "symbols",
    .operand = "FILE",
    .summary = "list what a file defines and declares",
    .description = "The outline of a file: the line and kind of all that it defines and declares.",
    .examples = "  sextant symbols kernel/fork.c\n"
                "  sextant symbols kernel/fork.c --all --json\n",
    .options = "all as-indexed covered limit context json db",
    .rare_options = "context",
    .answer = answer,
};
