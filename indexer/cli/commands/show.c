#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "cli/output/terminal_row.h"
#include "cli/request/name_request.h"
#include "cli/request/notes.h"
#include "query/symbols/definition_lines.h"
#include "query/symbols/occurrence_json.h"

struct definition_printer {
    struct session *session;
    struct viewpoint viewpoint;
    bool as_json;
};

/* Appends those lines, each with a line feed, while `output` is within the session's bounds. */
static void append_body(struct output *output, size_t byte_limit, struct source *source,
                        uint32_t first, uint32_t last)
{
    for (uint32_t number = first; number <= last; number++) {
        struct slice text = source_line(source, number).text;
        if (output->text->len + text.length > byte_limit) {
            g_string_append_printf(output->text, "[lines %u-%u are left out]\n", number, last);
            return;
        }
        output_append(output, STYLE_PLAIN, text);
        g_string_append_c(output->text, '\n');
    }
}

static void append_json(struct output *output, struct source *source, const struct hit *hit,
                        uint32_t first, uint32_t last)
{
    g_autoptr(GString) body = g_string_new(NULL);
    append_body(&(struct output){.text = body}, SIZE_MAX, source, first, last);
    json_t *object = occurrence_json(source, source_file(source)->path, hit);
    json_object_set_new(object, "body_line", json_integer(first));
    json_object_set_new(object, "body", text_json(slice_of_string(body)));
    output_append_json(output, object);
}

static void append_definition(const struct definition_printer *printer, struct source *source,
                              const struct hit *hit)
{
    const struct bounds *bounds = &printer->session->bounds;
    struct output *output = &printer->session->output;
    uint32_t first = definition_first_line(source, hit), last = definition_last_line(source, hit);
    if (printer->as_json) {
        append_json(output, source, hit, first, last);
        return;
    }
    g_autoptr(GString) place = g_string_new(NULL);
    viewpoint_path(&printer->viewpoint, source_file(source)->path, place);
    g_string_append_printf(place, ":%u-%u", first, last);
    g_string_append(output->text, bounds->shown > 1 ? "\n" : "");
    output_append(output, STYLE_PATH, slice_of_string(place));
    terminal_row_end(output, source, source_line_at(source, hit->offset), hit, 1);
    /* One that starts within the limit is still whole, unless it alone is longer than that. */
    size_t limit =
        bounds->byte_limit == SIZE_MAX ? SIZE_MAX : output->text->len + bounds->byte_limit;
    append_body(output, limit, source, first, last);
}

static bool print_file(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                       const hit_vector *hits, void *data, GError **error)
{
    const struct definition_printer *printer = data;
    struct session *session = printer->session;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        if (session_admit_row(session) && !session->output.failure)
            append_definition(printer, source, hit);
        if (!source_check(source, error))
            return false;
        if (output_is_full(&session->output))
            session_flush(session);
    }
    return true;
}

/* The caller frees the lookup; NULL is failure. */
static struct lookup *print(struct definition_printer *printer,
                            const struct lookup_request *request, GError **error)
{
    struct snapshot *snapshot = printer->session->snapshot;
    g_autoptr(Lookup) lookup = lookup_new(snapshot, request, error);
    return lookup && lookup_visit(lookup, snapshot, print_file, printer, error)
               ? g_steal_pointer(&lookup)
               : NULL;
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    struct name_request named = {.request.roles = BIT(ROLE_DEF)};
    struct definition_printer printer = {session, viewpoint_of(session->snapshot),
                                         arguments_have(arguments, OPTION_JSON)};
    g_autoptr(Lookup) lookup = NULL;
    if (name_request_read(&named, session->snapshot, arguments, error)) {
        /* The locals that share a function's name would bury it. */
        struct lookup_request outer = named.request;
        if (!outer.kinds)
            outer.kinds = ~(unsigned)(BIT(KIND_ARGUMENT) | BIT(KIND_LOCAL) | BIT(KIND_LABEL));
        lookup = print(&printer, &outer, error);
    }
    if (lookup && !session->bounds.rows && !named.request.kinds) {
        lookup_free(lookup);
        lookup = print(&printer, &named.request, error);
    }
    bool ok = lookup &&
              (session->bounds.rows || notes_explain_empty(session, &named.request, lookup, error));
    if (ok && session_flush(session)) {
        notes_mention_unsure(lookup_unsure(lookup), true);
        notes_mention_assumed(lookup_left_out(lookup), lookup_is_unsettled(lookup));
    }
    viewpoint_clear(&printer.viewpoint);
    name_request_clear(&named);
    return !ok ? EXIT_TROUBLE : session->bounds.rows ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

const struct command show_command = {
    .name = "show",
    .operand = "NAME",
    .summary = "print a definition whole, with its comment",
    .description = "The whole source of a function, type, macro or variable, with its comment, "
                   "under a line FILE:FIRST-LAST. Use it instead of reading the file.",
    .examples = "  sextant show vfs_read\n"
                "  sextant show inode::i_size\n"
                "  sextant show --at kernel/fork.c:166:9 --json\n",
    .options = "at path kind assume precise resolved limit json db",
    .answer = answer,
};
