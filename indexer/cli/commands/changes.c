#include "cli/output/paths.h"
#include "cli/request/filters.h"
#include "query/changes/change_list.h"
#include "query/symbols/occurrence_json.h"
#include "snapshot/narrowing.h"

enum { OBSTACLES_NAMED = 5 };

struct change_printer {
    struct session *session;
    struct viewpoint viewpoint;
    char **paths;
    unsigned kinds;
    bool as_json;
};

static void append_json(struct output *output, const char *path,
                        const struct definition_change *change, const struct change_facts *facts)
{
    const struct hashed_definition *subject = change_subject(change);
    json_t *unrun = facts->has_coverage ? json_array() : json_null();
    VECTOR_FOREACH (const uint32_t, line, &facts->unrun_lines)
        json_array_append_new(unrun, json_integer(*line));
    json_t *object =
        json_pack("{sososs?}", "name", string_json(subject->name), "qualified_name",
                  string_json(subject->qualified_name), "kind", kind_name(subject->kind));
    path_json_set(object, path);
    json_object_update_new(object,
                           json_pack("{sIsssbsIso}", "line", (json_int_t)subject->line, "change",
                                     change_kind_name(change->kind), "signature_changed",
                                     change->is_signature_changed, "callers",
                                     (json_int_t)facts->callers, "unrun_lines", unrun));
    output_append_json(output, object);
}

/* Such as "signature changed; 3 callers; never ran: 12-14, 20". */
static GString *remarks_on(const struct definition_change *change, const struct change_facts *facts)
{
    GString *text = g_string_new(change->is_signature_changed ? "signature changed" : "");
    if (facts->callers || (change->new && change->new->kind == KIND_FUNCTION))
        g_string_append_printf(text, "%s%zu caller%s%s", text->len ? "; " : "", facts->callers,
                               message_plural((gint64)facts->callers), change->new ? "" : " left");
    const uint32_t *lines = facts->unrun_lines.items;
    if (facts->unrun_lines.count)
        g_string_append(text, "; never ran: ");
    for (size_t first = 0, end; first < facts->unrun_lines.count; first = end) {
        end = line_run_end(&facts->unrun_lines, first);
        g_string_append_printf(text, "%s%u", first ? ", " : "", lines[first]);
        if (end > first + 1)
            g_string_append_printf(text, "-%u", lines[end - 1]);
    }
    return text;
}

static void append_row(const struct change_printer *printer, const char *path,
                       const struct definition_change *change, const struct change_facts *facts)
{
    struct output *output = &printer->session->output;
    const struct hashed_definition *subject = change_subject(change);
    const char *kind = kind_name(subject->kind);
    g_autoptr(GString) text = g_string_new(NULL);
    viewpoint_path(&printer->viewpoint, path, text);
    output_append(output, STYLE_PATH, slice_of_string(text));
    g_string_append_c(output->text, ':');
    g_string_printf(text, "%u", subject->line);
    output_append(output, STYLE_LINE_NUMBER, slice_of_string(text));
    g_string_append_printf(output->text, ": %s %s ", change_kind_name(change->kind),
                           kind ? kind : "name");
    output_append(output, STYLE_MATCH, slice_of(subject->qualified_name));
    g_autoptr(GString) remarks = remarks_on(change, facts);
    g_string_printf(text, "  [%s]", remarks->str);
    if (remarks->len)
        output_append(output, STYLE_NOTE, slice_of_string(text));
    g_string_append_c(output->text, '\n');
}

static bool is_chosen(const struct change_printer *printer, const struct changeset_file *file,
                      const char *path)
{
    struct indexed_file chosen = {path, .language = file->language};
    return path_filters_pass((const char *const *)printer->paths, path) &&
           snapshot_admits(printer->session->snapshot, &chosen);
}

static bool print(const struct change_printer *printer, struct change_list *list, GError **error)
{
    struct session *session = printer->session;
    VECTOR_FOREACH (const struct definition_change, change, &list->changes) {
        const char *path = change_path(list, change);
        if ((printer->kinds && !(printer->kinds & BIT(change_subject(change)->kind))) ||
            !is_chosen(printer, change_file(list, change), path))
            continue;
        /* A server's page ends here, and its cursor leads on. */
        if (session->seconds && session->bounds.shown &&
            time_limit_left_ms(session->time_limit) < 0)
            session->bounds.limit = session->bounds.shown;
        if (!session_admit_row(session) || session->output.failure)
            continue;
        struct change_facts facts;
        bool ok = change_facts_read(list, change, &facts, error);
        if (ok && printer->as_json)
            append_json(&session->output, path, change, &facts);
        else if (ok)
            append_row(printer, path, change, &facts);
        vector_release(&facts.unrun_lines);
        if (!ok)
            return false;
        if (output_is_full(&session->output))
            session_flush(session);
    }
    return true;
}

/* A list without some of its files would pass for the whole. */
static bool check_complete(const struct changeset *files, GError **error)
{
    VECTOR_FOREACH (const struct changeset_file, file, &files->files)
        if (file->obstacle == OBSTACLE_MISSING)
            return history_fail(error, HISTORY_ABSENT,
                                "%s %s; 'git show' or 'git diff' fetches them",
                                changeset_file_path(file), text_obstacle_words(file->obstacle));
    return true;
}

static void mention_the_rest(const struct change_printer *printer, const struct changeset *files)
{
    size_t count = 0;
    VECTOR_FOREACH (const struct changeset_file, file, &files->files)
        if (file->obstacle && file->obstacle != OBSTACLE_NOT_TEXT && ++count <= OBSTACLES_NAMED)
            message_print("%s %s", changeset_file_path(file), text_obstacle_words(file->obstacle));
    if (count > OBSTACLES_NAMED)
        message_print("%zu more files were not compared", count - OBSTACLES_NAMED);
    if (files->left_out)
        message_print("not compared: %zu changed file%s that the index leaves out", files->left_out,
                      message_plural((gint64)files->left_out));
    if (!printer->session->bounds.rows && printer->session->output.is_terminal)
        message_print("no definition was added, changed or removed");
}

static struct changeset *find_files(const struct change_printer *printer,
                                    const struct arguments *arguments, GError **error)
{
    struct session *session = printer->session;
    const struct viewpoint *viewpoint = &printer->viewpoint;
    bool is_inside = viewpoint->root && g_str_has_prefix(viewpoint->working, viewpoint->root);
    struct range_request request = {
        arguments->operand, is_inside ? viewpoint->working + strlen(viewpoint->root) : NULL,
        (const char *const *)printer->paths, paths_are_kept_to_index(session->snapshot),
        g_get_monotonic_time() + time_limit_left_ms(session->time_limit) * G_TIME_SPAN_MILLISECOND};
    if (!request.text)
        return changeset_uncommitted(session->snapshot,
                                     arguments_have(arguments, OPTION_AS_INDEXED), request.deadline,
                                     error);
    g_autoptr(CommitRange) range = commit_range_new(session->snapshot, &request, error);
    return range ? changeset_of_range(session->snapshot, range, &request, error) : NULL;
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    struct change_printer printer = {session, viewpoint_of(session->snapshot),
                                     .as_json = arguments_have(arguments, OPTION_JSON)};
    g_autoptr(Changeset) files =
        filters_kinds(arguments, &printer.kinds, error) &&
                filters_paths(arguments, session->snapshot, &printer.paths, error)
            ? find_files(&printer, arguments, error)
            : NULL;
    g_autoptr(ChangeList) list = files ? change_list_new(files, error) : NULL;
    bool ok = list && check_complete(files, error) && print(&printer, list, error);
    if (ok && session_flush(session))
        mention_the_rest(&printer, files);
    viewpoint_clear(&printer.viewpoint);
    g_strfreev(printer.paths);
    return !ok ? EXIT_TROUBLE : session->bounds.rows ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

const struct command changes_command = {
    .name = "changes",
    .operand = "RANGE",
    .operand_is_optional = true,
    .is_thorough = true,
    .summary = "list the definitions that a commit or your edits change",
    .description = "The definitions that a commit, a range or the uncommitted work adds, changes "
                   "or removes: signature changes, caller counts, changed lines that never ran.",
    .examples = "  sextant changes                       # the uncommitted work\n"
                "  sextant changes HEAD~2\n"
                "  sextant changes v3.5..v3.6 --kind function --json\n"
                "  sextant changes main...feature        # since the branch began\n",
    .options = "path kind limit import time-limit json db",
    .rare_options = "import",
    .answer = answer,
};
