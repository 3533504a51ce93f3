#include "query/text/grep.h"
#include "cli/request/filters.h"
#include "cmdline/command.h"

struct grep_chooser {
    struct grep *grep;
    struct grep_options options;
    struct time_limit *time_limit;
};

static enum file_verdict choose(struct source *source, const struct indexed_file *file,
                                struct hit_range *range, hit_vector *hits, void *data,
                                GError **error)
{
    const struct grep_chooser *chooser = data;
    struct grep_options options = chooser->options;
    options.range = range;
    options.deadline =
        g_get_monotonic_time() + time_limit_left_ms(chooser->time_limit) * G_TIME_SPAN_MILLISECOND;
    if (grep_hits(chooser->grep, source, &options, hits) ||
        time_limit_left_ms(chooser->time_limit) < 0)
        return hits->count ? FILE_SHOWN : FILE_LEFT_OUT;
    g_set_error(error, SEXTANT_ERROR, ERROR_INVALID,
                "the search was cut short: the pattern takes too many steps on a line of %s",
                file->path);
    return FILE_FAILED;
}

static struct grep *compile(const struct arguments *arguments, GError **error)
{
    unsigned flags = (arguments_have(arguments, OPTION_IGNORE_CASE) ? GREP_IGNORE_CASE : 0) |
                     (arguments_have(arguments, OPTION_FIXED) ? GREP_LITERAL : 0) |
                     (arguments_have(arguments, OPTION_WORD) ? GREP_WORD : 0);
    size_t place;
    struct grep *grep = grep_new(arguments->operand, flags, &place, error);
    if (!grep && place)
        g_prefix_error(error, "at byte %zu of the pattern: ", place);
    return grep;
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    struct time_limit *time_limit = session->time_limit;
    struct grep_chooser chooser = {.options.is_one_a_line =
                                       !session->output.is_terminal && !session->as_vimgrep,
                                   .time_limit = time_limit};
    if (!session->covered && session->file_limit != G_MAXUINT)
        chooser.options.line_limit = session->file_limit;
    struct line_listing listing = {.as_json = arguments_have(arguments, OPTION_JSON),
                                   .is_text_enough = true,
                                   .choose = choose,
                                   .data = &chooser};
    g_auto(GStrv) paths = NULL;
    if (!filters_paths(arguments, session->snapshot, &paths, error) ||
        !(chooser.grep = compile(arguments, error)))
        return EXIT_TROUBLE;

    g_autoptr(file_vector) files =
        grep_files(chooser.grep, session->snapshot, (const char *const *)paths, error);
    enum exit_status status =
        files ? listing_print_lines(session, files, &listing, error) : EXIT_TROUBLE;
    grep_free(chooser.grep);
    if (status == EXIT_TROUBLE || time_limit_left_ms(time_limit) > 0 || !session_flush(session))
        return status;
    session->bounds.is_cut_short = true;
    g_set_error(error, SEXTANT_ERROR, ERROR_FAILED,
                "the search was cut short, so matches may be missing; try a longer --time-limit");
    return EXIT_TROUBLE;
}

const struct command grep_command = {
    .name = "grep",
    .operand = "PATTERN",
    .summary = "list the lines that match a regular expression, in all text",
    .description = "Lines that match a PCRE2 regular expression, in code, comments and other text, "
                   "each with its enclosing function. For the uses of a name, refs is more exact.",
    .counts_by_file = true,
    .examples = "  sextant grep 'spin_lock_irq(save)?\\(&\\w+->lock'\n"
                "  sextant grep -F -- '->next = NULL' --path kernel/\n"
                "  sextant grep -iw todo -C 2\n"
                "  sextant grep -l EXPORT_SYMBOL --path '!drivers/'\n",
    .options = LINE_LISTING_OPTIONS "fixed-strings word-regexp covered time-limit",
    .answer = answer,
};
