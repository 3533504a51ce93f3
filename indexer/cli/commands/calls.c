/* `callers` and `callees`. */
#include "cli/output/call_listing.h"
#include "cli/request/name_lookup.h"
#include "preproc/target.h"
#include "query/calls/measured_calls.h"

enum { DEPTH_MAX = 100, NAMES_MENTIONED = 20 };

static bool wants_tree(const struct arguments *arguments)
{
    return arguments_have(arguments, OPTION_TREE) ||
           (arguments_have(arguments, OPTION_USES) && !arguments_have(arguments, OPTION_JSON));
}

static void mention_nodes(const struct call_graph *graph, enum call_state state, const char *what)
{
    g_autoptr(GString) names = g_string_new(NULL);
    size_t count = 0;
    VECTOR_FOREACH (const struct call_node, node, &graph->nodes)
        if (node->state == state && (state != CALL_UNUSED || node->is_macro) &&
            count++ < NAMES_MENTIONED)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", node->name);
    if (count > NAMES_MENTIONED)
        g_string_append_printf(names, " and %zu more", count - NAMES_MENTIONED);
    if (count)
        message_print("%s: %s", what, names->str);
}

static void mention_the_rest(struct session *session, const struct arguments *arguments,
                             const struct call_graph *graph)
{
    if (!session_flush(session))
        return;
    if (session->output.is_terminal && graph->sites.count && !wants_tree(arguments) &&
        !arguments_have(arguments, OPTION_JSON) && !arguments_have(arguments, OPTION_DOT))
        mention_nodes(graph, CALL_UNUSED, "never used");
    size_t unsure = 0;
    VECTOR_FOREACH (const struct call_site, site, &graph->sites)
        unsure += site->is_unsure;
    if (!wants_tree(arguments) && !arguments_have(arguments, OPTION_DOT))
        name_lookup_mention_unsure(unsure, true);
    mention_nodes(graph, CALL_CUT, "the tree reached its limit, and was cut at");
    name_lookup_mention_assumed(graph->left_out, graph->target && target_is_cut(graph->target));
}

static enum exit_status print(struct session *session, const struct arguments *arguments,
                              const struct call_graph *graph, enum call_direction direction,
                              GError **error)
{
    if (graph->sites.count == 0 && !(graph->uses.count && wants_tree(arguments))) {
        bool is_explained = false;
        if (session->output.is_terminal &&
            !name_lookup_explain_mistake(session->snapshot, arguments->operand, &is_explained,
                                         error))
            return EXIT_TROUBLE;
        snapshot_pause(session->snapshot);
        if (session->output.is_terminal && !is_explained)
            message_print("no calls %s '%s' are known", direction == CALLERS ? "of" : "in",
                          graph->nodes.items->name);
        return EXIT_NOTHING_FOUND;
    }
    if (!arguments_have(arguments, OPTION_DOT) && !wants_tree(arguments))
        return call_listing_sites(session, graph, arguments_have(arguments, OPTION_JSON), error);
    g_autoptr(measured_call_vector) calls = calls_measure(session->snapshot, graph, error);
    if (!calls)
        return EXIT_TROUBLE;
    if (arguments_have(arguments, OPTION_DOT))
        call_listing_dot(session, graph, calls, direction);
    else
        call_listing_tree(session, graph, calls);
    return EXIT_DONE;
}

static bool read_options(const struct arguments *arguments, guint64 *depth, GError **error)
{
    const char *text = arguments_value(arguments, OPTION_DEPTH);
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, DEPTH_MAX, depth, NULL))
        return fail(error, ERROR_INVALID, "--depth needs a number from 1 to %d, but got '%s'",
                    DEPTH_MAX, text);
    if (arguments_have(arguments, OPTION_DOT) && arguments_have(arguments, OPTION_USES))
        return fail(error, ERROR_INVALID, "--uses is for --tree and --json, not --dot");
    if ((arguments_have(arguments, OPTION_DOT) || wants_tree(arguments)) &&
        (arguments_have(arguments, OPTION_COVERED) || arguments_have(arguments, OPTION_SORT)))
        return fail(error, ERROR_INVALID,
                    "--covered and --sort are for lists, not --tree or --dot");
    static const enum option_id for_lists[] = {OPTION_LIMIT,  OPTION_COUNT_ROWS, OPTION_CONTEXT,
                                               OPTION_BEFORE, OPTION_AFTER,      OPTION_VIMGREP};
    for (size_t i = 0; i < G_N_ELEMENTS(for_lists); i++)
        if ((arguments_have(arguments, OPTION_DOT) || wants_tree(arguments)) &&
            arguments_have(arguments, for_lists[i]))
            return fail(error, ERROR_INVALID, "--%s is for lists, not --tree or --dot",
                        option_specs[for_lists[i]].name);
    int forms = arguments_have(arguments, OPTION_DOT) + arguments_have(arguments, OPTION_TREE) +
                arguments_have(arguments, OPTION_JSON);
    return forms <= 1 || fail(error, ERROR_INVALID, "give only one of --tree, --dot and --json");
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               enum call_direction direction, GError **error)
{
    guint64 depth = 1;
    struct name_request named = {0};
    struct call_graph graph = {0};
    g_auto(GStrv) uses = arguments_list(arguments, OPTION_USES);
    enum exit_status status = EXIT_TROUBLE;
    if (read_options(arguments, &depth, error) &&
        name_request_read(&named, session->snapshot, arguments, error) &&
        query_calls(session->snapshot, &named.request, direction, (unsigned)depth, &graph, error) &&
        (!*uses || calls_find_uses(session->snapshot, &graph, (const char *const *)uses, error)))
        status = print(session, arguments, &graph, direction, error);
    if (status != EXIT_TROUBLE)
        mention_the_rest(session, arguments, &graph);
    call_graph_release(&graph);
    name_request_clear(&named);
    return status;
}

static enum exit_status answer_callers(struct session *session, const struct arguments *arguments,
                                       GError **error)
{
    return answer(session, arguments, CALLERS, error);
}

static enum exit_status answer_callees(struct session *session, const struct arguments *arguments,
                                       GError **error)
{
    return answer(session, arguments, CALLEES, error);
}

#define CALL_OPTIONS NAME_LOOKUP_OPTIONS "depth tree dot uses "

const struct command callers_command = {
    .name = "callers",
    .operand = "NAME",
    .summary = "list the calls of a function or macro",
    .description = "Each call of a function or macro, with the function that makes it. With "
                   "`depth`, the calls of those callers too.",
    .examples = "  sextant callers kfree --path mm/\n"
                "  sextant callers Compiler::Optimize --depth 3 --tree\n"
                "  sextant callers Optimize --depth 3 --uses 'FLAG_*'\n",
    .options = CALL_OPTIONS,
    .answer = answer_callers,
};

const struct command callees_command = {
    .name = "callees",
    .operand = "NAME",
    .summary = "list the calls that a function or macro makes",
    .description = "Each call that a function or macro makes. With `depth`, the calls that those "
                   "callees make too.",
    .examples = "  sextant callees start_kernel\n"
                "  sextant callees main --depth 2 --dot | dot -Tsvg > calls.svg\n",
    .options = CALL_OPTIONS,
    .answer = answer_callees,
};
