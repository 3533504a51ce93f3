#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "cli/request/name_request.h"
#include "query/changes/symbol_history.h"
#include "query/symbols/occurrence_json.h"

/* For a server, whose answers must end. */
enum { SERVED_FILES_MAX = 10000 };

struct revision_printer {
    struct session *session;
    struct viewpoint viewpoint;
    bool as_json;
    int name_width;
    const struct symbol_history *history; /* NULL without a NAME */
};

static void append_json_row(const struct revision_printer *printer,
                            const struct indexed_revision *revision, const char *date,
                            const struct definition_change *change)
{
    json_t *object = json_pack("{sososs}", "revision", string_json(revision->name), "commit",
                               string_json(revision->commit), "date", date);
    if (change) {
        const struct hashed_definition *definition = change_subject(change);
        json_object_set_new(object, "change", json_string(change_kind_name(change->kind)));
        path_json_set(object, symbol_history_path(printer->history, definition));
        json_object_update_new(object,
                               json_pack("{sIsosssb}", "line", (json_int_t)definition->line,
                                         "qualified_name", string_json(definition->qualified_name),
                                         "kind", kind_name(definition->kind), "signature_changed",
                                         change->is_signature_changed));
    }
    output_append_json(&printer->session->output, object);
}

/* `change` is NULL without a NAME. */
static void append_row(const struct revision_printer *printer,
                       const struct indexed_revision *revision,
                       const struct definition_change *change)
{
    if (!session_admit_row(printer->session))
        return;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(revision->date);
    g_autofree char *date = time ? g_date_time_format_iso8601(time) : g_strdup("");
    if (printer->as_json) {
        append_json_row(printer, revision, date, change);
        return;
    }
    struct output *output = &printer->session->output;
    g_autofree char *start = g_strdup_printf("%-*s  %.10s  %.10s", printer->name_width,
                                             revision->name, revision->commit, date);
    output_append(output, STYLE_PLAIN, slice_of(start));
    if (change) {
        const struct hashed_definition *definition = change_subject(change);
        g_autoptr(GString) place = g_string_new(NULL);
        viewpoint_path(&printer->viewpoint, symbol_history_path(printer->history, definition),
                       place);
        g_string_append_printf(place, ":%u", definition->line);
        g_string_append_printf(output->text, "  %-7s  ", change_kind_name(change->kind));
        output_append(output, STYLE_PATH, slice_of_string(place));
        g_autofree char *note =
            g_strdup_printf("  [%s %s%s]", kind_name(definition->kind), definition->qualified_name,
                            change->is_signature_changed ? "; new signature" : "");
        output_append(output, STYLE_NOTE, slice_of(note));
    }
    g_string_append_c(output->text, '\n');
}

/* A place means nothing in another text, so the symbol there is followed by its name and kind. */
static struct symbol_history *follow_place(struct snapshot *snapshot,
                                           struct symbol_history_request request, GError **error)
{
    struct lookup_request defined = {.at = request.asked.at, .roles = BIT(ROLE_DEF)};
    g_autoptr(entity_info_vector) found =
        query_entities(snapshot, &defined, ENTITIES_LISTED, NULL, error);
    if (!found)
        return NULL;
    const struct entity_info *info = found->items;
    if (found->count != 1 || (BIT(info->kind) & LOCAL_KINDS)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "the name at that place %s",
                    found->count == 0   ? "has no definition in the index"
                    : found->count == 1 ? "is a local, and those are not followed"
                                        : "has several definitions; give the place of one");
        return NULL;
    }
    const char *paths[] = {NULL, NULL};
    if (!symbol_history_telling_path(snapshot, info, paths, error))
        return NULL;
    request.asked = (struct lookup_request){.name = info->name,
                                            .kinds = BIT(info->kind),
                                            .paths = *paths ? paths : request.asked.paths};
    return symbol_history_new(snapshot, &request, error);
}

static struct symbol_history *find_history(struct session *session,
                                           const struct arguments *arguments, GError **error)
{
    struct name_request named = {0};
    bool ok = name_request_read(&named, session->snapshot, arguments, error);
    struct symbol_history_request request = {named.request,
                                             .files_max = session->seconds ? SERVED_FILES_MAX : 0};
    struct symbol_history *history = NULL;
    if (ok)
        history = request.asked.at.path ? follow_place(session->snapshot, request, error)
                                        : symbol_history_new(session->snapshot, &request, error);
    name_request_clear(&named);
    return history;
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    const revision_vector *revisions = snapshot_revisions(session->snapshot, error);
    g_autoptr(SymbolHistory) history = NULL;
    bool has_name = arguments->operand || arguments_have(arguments, OPTION_AT);
    if (!revisions || (has_name && !(history = find_history(session, arguments, error))))
        return EXIT_TROUBLE;
    if (!revisions->count)
        message_print("the index has no revisions; add some with 'sextant index --revisions GLOB'");
    struct revision_printer printer = {session, viewpoint_of(session->snapshot),
                                       arguments_have(arguments, OPTION_JSON), .history = history};
    VECTOR_FOREACH (const struct indexed_revision, revision, revisions)
        if (!session->output.is_compact)
            printer.name_width = MAX(printer.name_width, (int)strlen(revision->name));
    const struct indexed_revision *last = snapshot_revision(session->snapshot);
    for (size_t i = 0; i < revisions->count && (!last || &revisions->items[i] <= last); i++) {
        if (!history)
            append_row(&printer, &revisions->items[i], NULL);
        else
            VECTOR_FOREACH (const struct definition_change, change,
                            &history->states.items[i].changes)
                append_row(&printer, &revisions->items[i], change);
    }
    viewpoint_clear(&printer.viewpoint);
    return session->bounds.rows ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

const struct command revisions_command = {
    .name = "revisions",
    .operand = "NAME",
    .operand_is_optional = true,
    .summary = "list the indexed tags and branches, or those that change a name",
    .description = "The indexed tags and branches, oldest first, which every tool takes as rev. "
                   "With a name: those in which it was added, changed or removed.",
    .examples = "  sextant revisions\n"
                "  sextant revisions vfs_read\n"
                "  sextant revisions inode::i_size --rev v5.10     up to that one\n",
    .options = "at path kind limit json db",
    .answer = answer,
};
