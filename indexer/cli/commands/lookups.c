/* `def` and `refs`. */
#include "cli/output/listing.h"
#include "cli/request/name_request.h"
#include "cli/request/notes.h"
#include "query/symbols/lookup_order.h"

static bool mention_addresses(struct session *session, const struct lookup_request *request,
                              GError **error)
{
    size_t count;
    if (!lookup_count_escapes(session->snapshot, request, &count, error))
        return false;
    if (count && session_flush(session))
        message_print("%zu more use%s the address; add --access address to see %s", count,
                      count == 1 ? " takes" : "s take", count == 1 ? "it" : "them");
    return true;
}

static void mention_passed_over(uint64_t languages)
{
    for (enum language language = 0; language < language_count; language++)
        if (languages & BIT(language))
            message_print("--type %s shows other definitions of the name", language_name(language));
}

static void choose_matches(struct source *source, struct hit_range *range, hit_vector *hits,
                           void *lookup)
{
    lookup_hits_in(lookup, source, range, hits);
}

/* What an answer, or its absence, would not show by itself. */
static bool mention_the_rest(struct session *session, const struct lookup_request *request,
                             struct lookup *lookup, bool has_rows, GError **error)
{
    if (!has_rows && !notes_explain_empty(session, request, lookup, error))
        return false;
    snapshot_pause(session->snapshot);
    if (has_rows && session_flush(session))
        notes_mention_unsure(lookup_unsure(lookup), true);
    mention_passed_over(lookup_passed_over(lookup));
    const char *cut_at = selector_cut_at(lookup_selector(lookup));
    if (cut_at && !selector_unknown_owner(lookup_selector(lookup)))
        message_print("the search for definitions that macros make stopped at its limit%s%s",
                      *cut_at ? ", in " : "", cut_at);
    notes_mention_assumed(lookup_left_out(lookup), lookup_is_unsettled(lookup));
    return mention_addresses(session, request, error);
}

/* `roles` is as in struct lookup_request. */
static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               unsigned roles, GError **error)
{
    struct name_request named = {.request.roles = roles};
    g_autoptr(Lookup) lookup = name_request_read(&named, session->snapshot, arguments, error)
                                   ? lookup_new(session->snapshot, &named.request, error)
                                   : NULL;
    enum exit_status status =
        lookup ? listing_print(session, arguments_have(arguments, OPTION_JSON),
                               lookup_files(lookup), choose_matches, lookup, error)
               : EXIT_TROUBLE;
    if (status != EXIT_TROUBLE &&
        !mention_the_rest(session, &named.request, lookup, status == EXIT_DONE, error))
        status = EXIT_TROUBLE;
    name_request_clear(&named);
    return status;
}

static enum exit_status answer_def(struct session *session, const struct arguments *arguments,
                                   GError **error)
{
    return answer(session, arguments, BIT(ROLE_DEF), error);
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
    return answer(session, arguments, 0, error);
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
