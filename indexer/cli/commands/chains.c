/* `paths`. */
#include "cli/output/call_listing.h"
#include "cli/output/paths.h"
#include "cli/request/name_request.h"
#include "cli/request/notes.h"
#include "facts/crash_frame.h"
#include "query/calls/call_dot.h"

enum { SHOWN_BY_DEFAULT = 10 };

static void append_chain(struct session *session, const struct viewpoint *viewpoint,
                         const struct chain_call *calls, size_t length)
{
    struct output *output = &session->output;
    g_string_append(output->text, session->bounds.shown > 1 ? "\n" : "");
    output_append(output, STYLE_MATCH, slice_of(call_node_label(calls->caller)));
    g_string_append_c(output->text, '\n');
    for (size_t i = 0; i < length; i++) {
        g_string_append(output->text, "  -> ");
        call_listing_append_site(output, viewpoint, calls[i].callee, calls[i].site);
        g_string_append_c(output->text, '\n');
    }
}

static bool append_json(struct session *session, const struct chain_call *calls, size_t length,
                        GError **error)
{
    g_autoptr(Source) source = source_new();
    json_t *sites = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < length; i++) {
        ok = source_load(source, session->snapshot, calls[i].site->file, error);
        if (ok)
            json_array_append_new(sites, call_listing_json(source, calls[i].site, calls[i].caller,
                                                           calls[i].callee, (unsigned)i + 1));
        ok = ok && source_check(source, error);
    }
    output_append_json(&session->output, json_pack("{so}", "calls", sites));
    return ok;
}

static bool print(struct session *session, const struct arguments *arguments,
                  const struct chains *chains, GError **error)
{
    struct viewpoint viewpoint = viewpoint_of(session->snapshot);
    if (session->bounds.limit == SIZE_MAX)
        session->bounds.limit = SHOWN_BY_DEFAULT;
    bool ok = true;
    for (size_t i = 0; ok && i < chains->count; i++) {
        const struct chain_call *calls = &chains->calls.items[i * chains->length];
        if (!session_admit_row(session) || arguments_have(arguments, OPTION_DOT))
            continue;
        if (arguments_have(arguments, OPTION_JSON))
            ok = append_json(session, calls, chains->length, error);
        else
            append_chain(session, &viewpoint, calls, chains->length);
    }
    if (arguments_have(arguments, OPTION_DOT) && session->bounds.shown)
        call_dot_chains((struct call_drawing){.out = session->output.text}, chains, 0,
                        session->bounds.shown);
    if (ok && chains->may_have_more && session_flush(session))
        message_print("the search ended early, so there may be other chains %s",
                      chains->is_cut ? "that are as short, or shorter" : "as short");
    viewpoint_clear(&viewpoint);
    return ok;
}

static bool explain(struct session *session, const struct chain_request *request,
                    const struct chains *chains, GError **error)
{
    bool is_from_known, is_to_known;
    if (!notes_explain_unknown(session, &request->from, &is_from_known, error) ||
        !notes_explain_unknown(session, &request->to, &is_to_known, error))
        return false;
    if (is_from_known && !chains->is_from_defined)
        message_print("'%s' is not defined in the tree, so its calls are unknown",
                      chains->graphs[CALLEES].nodes.items->name);
    if (!chains->is_from_defined || !is_to_known)
        return true;
    g_autofree char *verdict = chains_verdict(chains);
    message_print("%s", verdict);
    notes_mention_names("it reaches these functions outside the tree", chains->outside);
    return true;
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    struct name_request from = {0};
    struct chains chains = {0};
    g_autofree char *frame = crash_frame_symbol(arguments->second_operand);
    bool ok = arguments_check_apart(arguments, OPTION_DOT, OPTION_JSON, error) &&
              name_request_read(&from, session->snapshot, arguments, error);
    struct name_request to = {.request.name = frame ? frame : arguments->second_operand};
    ok = ok && name_request_take_place(&from, session->snapshot, error) &&
         name_request_take_place(&to, session->snapshot, error);
    struct chain_request request = {from.request, to.request,
                                    arguments_have(arguments, OPTION_DIRECT)};
    ok = ok && query_chains(session->snapshot, &request, &chains, error) &&
         (chains.count ? print(session, arguments, &chains, error)
                       : explain(session, &request, &chains, error));
    enum exit_status status = !ok ? EXIT_TROUBLE : chains.count ? EXIT_DONE : EXIT_NOTHING_FOUND;
    chains_release(&chains);
    name_request_clear(&from);
    name_request_clear(&to);
    return status;
}

const struct command paths_command = {
    .name = "paths",
    .operand = "FROM TO",
    .summary = "list the shortest chains of calls from one function to another",
    .description = "Whether one function can reach another, with the shortest chains of calls, "
                   "also through pointers and virtual methods. The second may lie "
                   "outside the tree, as malloc does.",
    .examples = "  sextant paths vfs_read ext4_file_read_iter\n"
                "  sextant paths PerfEvents::signalHandler malloc --direct\n"
                "  sextant paths tty.c:650 xmalloc --limit 30 --dot | dot -Tsvg > paths.svg\n",
    .options = "path assume precise resolved direct limit dot json db",
    .answer = answer,
};
