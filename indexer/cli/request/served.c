#include "cli/request/served.h"

#include "cli/output/paths.h"
#include "cli/request/run.h"

/* Once the page is full, the rest is counted only for so long. */
enum { COUNTING_SECONDS = 2 };

struct served_limits {
    size_t rows, bytes;
    guint seconds;
};

/* An assistant pays for each byte, and its client waits for a minute. */
static const struct served_limits mcp_limits = {50, 24000, 30}, api_limits = {1000, 16 << 20, 10};

static bool answer(struct served_page *page, struct snapshot *snapshot,
                   const struct command *command, bool is_mcp, const struct arguments *arguments,
                   GError **error)
{
    struct served_limits limits = is_mcp ? mcp_limits : api_limits;
    guint cursor = 0;
    if (!arguments_number(arguments, OPTION_CURSOR, 0, G_MAXINT, &cursor, error))
        return false;
    struct session session = {
        .index_path = snapshot_index_path(snapshot),
        .output = {page->text, .is_terminal = is_mcp, .is_compact = is_mcp, .is_kept = true},
        .bounds = {.skip = cursor,
                   .limit = limits.rows,
                   .byte_limit = limits.bytes,
                   .deadline = g_get_monotonic_time() + COUNTING_SECONDS * G_TIME_SPAN_SECOND},
        .is_thorough = is_mcp,
        .seconds = limits.seconds};
    if (!is_mcp)
        paths_keep_to_index(snapshot);
    GError *failure = NULL;
    session_answer(&session, snapshot, command, arguments, &failure);
    page->notes = message_take();
    page->first = cursor;
    page->end = cursor + session.bounds.shown;
    page->count = session.bounds.rows;
    page->is_cut_short = session.bounds.is_cut_short;
    if (page->is_cut_short && g_error_matches(failure, SEXTANT_ERROR, ERROR_FAILED))
        g_clear_error(&failure);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

bool served_answer(struct served_page *page, struct snapshot *snapshot,
                   const struct command *command, enum option_flag offer, json_t *parameters,
                   GError **error)
{
    bool is_mcp = offer == OFFERED_IN_MCP;
    struct arguments arguments = {0};
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1 << 10);
    page->text = g_string_new(NULL);
    bool ok = parameters_parse(&arguments, command, offer, parameters, strings, error) &&
              (is_mcp || (arguments_add(&arguments, OPTION_JSON, NULL, error) &&
                          arguments_add(&arguments, OPTION_AS_INDEXED, NULL, error))) &&
              answer(page, snapshot, command, is_mcp, &arguments, error);
    arguments_clear(&arguments);
    return ok;
}

void served_page_clear(struct served_page *page)
{
    if (page->text)
        g_string_free(page->text, TRUE);
    g_strfreev(page->notes);
    *page = (struct served_page){0};
}
