/* `includes` and `includers`. */
#include "cli/output/listing.h"
#include "cli/output/paths.h"
#include "cli/request/name_request.h"
#include "cli/request/notes.h"
#include "query/files/include_tree.h"
#include "query/symbols/occurrence_json.h"

enum { DEPTH_MAX = 100 };

struct include_printer {
    struct session *session;
    const struct include_tree *tree;
    bool is_of_includers;
    struct viewpoint viewpoint;
    GHashTable *hits; /* hit_vector, by path */
    GStringChunk *notes;
};

static void append_json(struct output *output, const struct include_step *step)
{
    const struct inclusion *inclusion = &step->inclusion;
    json_t *object = json_object();
    path_json_set(object, step->includer.path);
    json_object_update_new(object,
                           json_pack("{sIsososIsosb}", "line", (json_int_t)step->line, "name",
                                     string_json(inclusion->include.name), "included",
                                     string_json(inclusion->included.path), "depth",
                                     (json_int_t)step->depth, "condition",
                                     *step->condition ? string_json(step->condition) : json_null(),
                                     "resolved", !inclusion->is_unsure));
    output_append_json(output, object);
}

static void append_branches(struct include_printer *printer, size_t first, size_t count)
{
    struct output *output = &printer->session->output;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = first; i < first + count; i++) {
        const struct include_step *step = &printer->tree->steps.items[i];
        const char *path = include_step_file(step, printer->is_of_includers)->path;
        if (session_admit_row(printer->session)) {
            g_string_append_printf(output->text, "%*s", 2 * (int)step->depth, "");
            if (path)
                viewpoint_path(&printer->viewpoint, path, text);
            if (path && printer->is_of_includers)
                g_string_append_printf(text, ":%u", step->line);
            output_append(output, STYLE_PATH,
                          slice_of(path ? text->str : step->inclusion.include.name));
            g_string_printf(text, "%s%s", path ? "" : "  [outside the tree]",
                            step->inclusion.is_unsure ? "  [unsure]" : "");
            if (*step->condition)
                g_string_append_printf(text, "  [#if %s]", step->condition);
            g_string_append(text, step->is_repeat ? "  [shown elsewhere]" : "");
            output_append(output, STYLE_NOTE, slice_of_string(text));
            g_string_append_c(output->text, '\n');
        }
        append_branches(printer, step->first_next, step->next_count);
    }
}

/* A terminal's rows show their conditions anyway. */
static const char *note_of(struct include_printer *printer, const struct include_step *step,
                           bool is_last_of_line)
{
    g_autoptr(GString) note = g_string_new("outside the tree");
    if (step->inclusion.included.path)
        viewpoint_path(&printer->viewpoint, step->inclusion.included.path, note);
    if (is_last_of_line && step->depth > 1)
        g_string_append_printf(note, "; depth %u", step->depth);
    if (is_last_of_line && *step->condition &&
        (!printer->session->output.is_terminal || printer->session->as_vimgrep))
        g_string_append_printf(note, "; #if %s", step->condition);
    return g_string_chunk_insert_const(printer->notes, note->str);
}

static enum file_verdict choose(struct source *source G_GNUC_UNUSED,
                                const struct indexed_file *file, struct hit_range *range,
                                hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    const hit_vector *all = g_hash_table_lookup(((struct include_printer *)data)->hits, file->path);
    vector_append(hits, all->items, all->count);
    vector_sort(hits, hit_compare_offsets);
    VECTOR_KEEP(struct hit, hit, hits, hit_range_holds(range, hit->offset));
    return hits->count ? FILE_SHOWN : FILE_LEFT_OUT;
}

static enum exit_status print_lines(struct include_printer *printer, GError **error)
{
    g_autoptr(GHashTable) by_path =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)hit_vector_free);
    g_autoptr(GStringChunk) notes = g_string_chunk_new(1 << 12);
    g_autoptr(file_vector) files = file_vector_new();
    printer->hits = by_path;
    printer->notes = notes;
    VECTOR_FOREACH (const struct include_step, step, &printer->tree->steps) {
        const struct include *include = &step->inclusion.include;
        hit_vector *hits = g_hash_table_lookup(by_path, step->includer.path);
        if (!hits) {
            g_hash_table_insert(by_path, (char *)step->includer.path, hits = hit_vector_new());
            *vector_push(files) = step->includer;
        }
        bool is_last = step == vector_last(&printer->tree->steps) || step[1].line != step->line ||
                       file_compare(&step[1].includer, &step->includer) != 0;
        *vector_push(hits) = (struct hit){.offset = include->start,
                                          .length = include->end - include->start,
                                          .binding = NONE,
                                          .role = ROLE_REF,
                                          .note = note_of(printer, step, is_last),
                                          .is_unsure = step->inclusion.is_unsure,
                                          .is_text = true};
    }
    return listing_print_lines(printer->session, files,
                               &(struct line_listing){.choose = choose, .data = printer}, error);
}

static enum exit_status print(struct include_printer *printer, const struct arguments *arguments,
                              const char *path, GError **error)
{
    struct session *session = printer->session;
    if (!printer->tree->steps.count) {
        if (session->output.is_terminal && !printer->tree->left_out)
            message_print(printer->is_of_includers ? "no file includes %s" : "%s includes no file",
                          path);
        return EXIT_NOTHING_FOUND;
    }
    if (arguments_have(arguments, OPTION_JSON)) {
        VECTOR_FOREACH (const struct include_step, step, &printer->tree->steps)
            if (session_admit_row(session))
                append_json(&session->output, step);
    } else if (arguments_have(arguments, OPTION_TREE)) {
        g_autoptr(GString) shown = g_string_new(NULL);
        viewpoint_path(&printer->viewpoint, path, shown);
        if (!session_only_counts(session)) {
            output_append(&session->output, STYLE_MATCH, slice_of_string(shown));
            g_string_append_c(session->output.text, '\n');
        }
        append_branches(printer, 0, printer->tree->direct_count);
    } else {
        return print_lines(printer, error);
    }
    return EXIT_DONE;
}

static void mention_the_rest(const struct include_tree *tree, bool is_of_includers)
{
    size_t unsure = 0;
    VECTOR_FOREACH (const struct include_step, step, &tree->steps)
        unsure += step->inclusion.is_unsure;
    if (unsure)
        message_print(
            "%zu unsure: several files have the name that is included; --resolved leaves %s out",
            unsure, unsure == 1 ? "it" : "them");
    notes_mention_assumed(tree->left_out, false);
    if (tree->is_cut)
        message_print("the search reached its limit at depth %u, after %s",
                      vector_last(&tree->steps)->depth,
                      include_step_file(vector_last(&tree->steps), !is_of_includers)->path);
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               bool is_of_includers, GError **error)
{
    struct name_request filters = {0};
    struct include_request request = {.wants_includers = is_of_includers, .depth = 1};
    struct include_tree tree = {0};
    struct include_printer printer = {session, &tree, is_of_includers,
                                      .viewpoint = viewpoint_of(session->snapshot)};
    enum exit_status status = EXIT_TROUBLE;
    bool ok = arguments_check_apart(arguments, OPTION_TREE, OPTION_JSON, error) &&
              arguments_number(arguments, OPTION_DEPTH, 1, DEPTH_MAX, &request.depth, error) &&
              name_request_read(&filters, session->snapshot, arguments, error);
    g_autoptr(file_vector) file =
        ok ? paths_find_file(session->snapshot, arguments->operand, error) : NULL;
    request.file = file ? file->items : NULL;
    request.paths = filters.request.paths;
    request.assumed = filters.request.assumed;
    request.only_resolved = filters.request.only_resolved;
    if (file && query_include_tree(session->snapshot, &request, &tree, error))
        status = print(&printer, arguments, file->items->path, error);
    if (status != EXIT_TROUBLE && session_flush(session))
        mention_the_rest(&tree, is_of_includers);
    viewpoint_clear(&printer.viewpoint);
    include_tree_release(&tree);
    name_request_clear(&filters);
    return status;
}

static enum exit_status answer_includes(struct session *session, const struct arguments *arguments,
                                        GError **error)
{
    return answer(session, arguments, false, error);
}

static enum exit_status answer_includers(struct session *session, const struct arguments *arguments,
                                         GError **error)
{
    return answer(session, arguments, true, error);
}

#define INCLUDE_OPTIONS "path assume resolved limit depth tree json db"

const struct command includes_command = {
    .name = "includes",
    .operand = "FILE",
    .withheld = OFFERED_IN_MCP, /* `grep` serves an assistant */
    .summary = "list the files that a file includes",
    .examples = "  sextant includes kernel/fork.c\n"
                "  sextant includes src/lj_jit.h --depth 3 --tree --assume @x64\n",
    .options = INCLUDE_OPTIONS,
    .answer = answer_includes,
};

const struct command includers_command = {
    .name = "includers",
    .operand = "FILE",
    .withheld = OFFERED_IN_MCP, /* `grep` serves an assistant */
    .summary = "list the files that include a file",
    .examples = "  sextant includers include/linux/fs.h --path mm/\n"
                "  sextant includers src/lj_jit.h --depth 100 --json\n",
    .options = INCLUDE_OPTIONS,
    .answer = answer_includers,
};
