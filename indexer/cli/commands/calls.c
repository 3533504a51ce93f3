/* `callers` and `callees`. */
#include "cli/output/call_listing.h"
#include "cli/request/name_request.h"
#include "cli/request/notes.h"
#include "preproc/target.h"
#include "query/calls/call_dot.h"

enum { DEPTH_MAX = 100 };

static bool wants_tree(const struct arguments *arguments)
{
    return arguments_have(arguments, OPTION_TREE) ||
           (arguments_have(arguments, OPTION_USES) && !arguments_have(arguments, OPTION_JSON));
}

static bool wants_list(const struct arguments *arguments)
{
    return !wants_tree(arguments) && !arguments_have(arguments, OPTION_DOT);
}

static void mention_nodes(const struct call_graph *graph, enum call_state state, const char *what)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    VECTOR_FOREACH (const struct call_node, node, &graph->nodes)
        if (node->state == state && (state != CALL_UNUSED || node->is_macro))
            g_ptr_array_add(names, node->name);
    notes_mention_names(what, names);
}

static void mention_cut_pointers(const struct call_graph *graph)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    VECTOR_FOREACH (const struct call_node, node, &graph->nodes)
        if (node->has_unread_pointers)
            g_ptr_array_add(names, node->name);
    VECTOR_FOREACH (const struct call_site, site, &graph->sites)
        if (site->has_more && !site->is_folded && !g_ptr_array_find(names, site->via, NULL))
            g_ptr_array_add(names, (char *)site->via);
    notes_mention_names("the search through pointers reached its limit, and was cut at", names);
}

static void mention_escapes(struct snapshot *snapshot, const struct call_graph *graph)
{
    const struct call_node *root = graph->nodes.items;
    struct viewpoint viewpoint = viewpoint_of(snapshot);
    for (size_t i = 0; i < MIN(root->escape_count, CALLS_ESCAPES_SHOWN); i++) {
        g_autofree char *text =
            call_listing_escape(&viewpoint, &graph->escapes.items[root->first_escape + i]);
        message_print("the address of '%s' is %s, and no call is known from there", root->name,
                      text);
    }
    if (root->escape_count > CALLS_ESCAPES_SHOWN)
        message_print("and so in %zu more places", root->escape_count - CALLS_ESCAPES_SHOWN);
    viewpoint_clear(&viewpoint);
}

static void mention_the_rest(struct session *session, const struct arguments *arguments,
                             const struct call_graph *graph)
{
    if (!session_flush(session))
        return;
    if (session->output.is_terminal && graph->sites.count && wants_list(arguments) &&
        !arguments_have(arguments, OPTION_JSON))
        mention_nodes(graph, CALL_UNUSED, "never used");
    size_t unsure = 0;
    VECTOR_FOREACH (const struct call_site, site, &graph->sites)
        unsure += site->is_unsure;
    if (wants_list(arguments))
        notes_mention_unsure(unsure, true);
    if (!graph->sites.count || (session->output.is_terminal && !wants_tree(arguments)))
        mention_escapes(session->snapshot, graph);
    mention_cut_pointers(graph);
    mention_nodes(graph, CALL_CUT, "the tree reached its limit, and was cut at");
    notes_mention_assumed(graph->left_out, graph->target && target_is_cut(graph->target));
}

static enum exit_status print(struct session *session, const struct arguments *arguments,
                              const struct call_graph *graph, enum call_direction direction,
                              GError **error)
{
    if (graph->sites.count == 0 && !(graph->uses.count && wants_tree(arguments))) {
        bool is_explained = graph->escapes.count > 0;
        if (session->output.is_terminal && !is_explained &&
            !notes_explain_mistake(session->snapshot, arguments->operand, &is_explained, error))
            return EXIT_TROUBLE;
        snapshot_pause(session->snapshot);
        if (session->output.is_terminal && !is_explained)
            message_print("no calls %s '%s' are known", direction == CALLERS ? "of" : "in",
                          graph->nodes.items->name);
        return EXIT_NOTHING_FOUND;
    }
    if (wants_list(arguments))
        return call_listing_sites(session, graph, arguments_have(arguments, OPTION_JSON), error);
    g_autoptr(measured_call_vector) calls = calls_measure(session->snapshot, graph, error);
    if (!calls)
        return EXIT_TROUBLE;
    if (arguments_have(arguments, OPTION_DOT))
        call_dot_graph((struct call_drawing){.out = session->output.text}, graph, calls, direction);
    else
        call_listing_tree(session, graph, calls);
    return EXIT_DONE;
}

static bool read_options(const struct arguments *arguments, guint *depth, GError **error)
{
    if (!arguments_number(arguments, OPTION_DEPTH, 1, DEPTH_MAX, depth, error))
        return false;
    if (arguments_have(arguments, OPTION_DOT) && arguments_have(arguments, OPTION_USES))
        return fail(error, ERROR_INVALID, "--uses is for --tree and --json, not --dot");
    if (!wants_list(arguments) &&
        (arguments_have(arguments, OPTION_COVERED) || arguments_have(arguments, OPTION_SORT)))
        return fail(error, ERROR_INVALID,
                    "--covered and --sort are for lists, not --tree or --dot");
    static const enum option_id for_lists[] = {OPTION_LIMIT,  OPTION_COUNT_ROWS, OPTION_CONTEXT,
                                               OPTION_BEFORE, OPTION_AFTER,      OPTION_VIMGREP};
    for (size_t i = 0; i < G_N_ELEMENTS(for_lists); i++)
        if (!wants_list(arguments) && arguments_have(arguments, for_lists[i]))
            return fail(error, ERROR_INVALID, "--%s is for lists, not --tree or --dot",
                        option_specs[for_lists[i]].name);
    int forms = arguments_have(arguments, OPTION_DOT) + arguments_have(arguments, OPTION_TREE) +
                arguments_have(arguments, OPTION_JSON);
    return forms <= 1 || fail(error, ERROR_INVALID, "give only one of --tree, --dot and --json");
}

static struct call_request request_of(const struct arguments *arguments,
                                      struct lookup_request function, enum call_direction direction,
                                      unsigned depth)
{
    bool names_callees = depth > 1 || !wants_list(arguments);
    return (struct call_request){function, direction, depth,
                                 arguments_have(arguments, OPTION_DIRECT),
                                 .targets = arguments_have(arguments, OPTION_JSON) ? TARGETS_LISTED
                                            : names_callees                        ? TARGETS_FOLDED
                                                            : TARGETS_UNREAD};
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               enum call_direction direction, GError **error)
{
    guint depth = 1;
    struct name_request named = {0};
    struct call_graph graph = {0};
    g_auto(GStrv) uses = arguments_list(arguments, OPTION_USES);
    enum exit_status status = EXIT_TROUBLE;
    bool ok = read_options(arguments, &depth, error) &&
              name_request_read(&named, session->snapshot, arguments, error);
    struct call_request request = request_of(arguments, named.request, direction, depth);
    if (ok && query_calls(session->snapshot, &request, &graph, error) &&
        (!*uses || calls_find_uses(session->snapshot, &graph, (const char *const *)uses, error)))
        status = print(session, arguments, &graph, direction, error);
    if (status == EXIT_NOTHING_FOUND &&
        !notes_mention_text(session->snapshot, named.request.name, named.request.paths, error))
        status = EXIT_TROUBLE;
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

#define CALL_OPTIONS NAME_LOOKUP_OPTIONS "depth direct tree dot uses "

const struct command callers_command = {
    .name = "callers",
    .operand = "NAME",
    .summary = "list the calls of a function or macro",
    .description = "Each call of a function or macro, also through pointers and virtual methods, "
                   "with the function that makes it. With `depth`, the calls of those callers too.",
    .examples = "  sextant callers kfree --path mm/\n"
                "  sextant callers Compiler::Optimize --depth 3 --tree\n"
                "  sextant callers Optimize --depth 3 --uses 'FLAG_*'\n",
    .options = CALL_OPTIONS,
    .rare_options = "kind",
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
    .rare_options = "kind access context",
    .answer = answer_callees,
};
