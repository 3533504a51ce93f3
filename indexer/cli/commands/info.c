#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "cli/request/name_request.h"
#include "cli/request/notes.h"
#include "query/symbols/entities.h"
#include "query/symbols/occurrence_json.h"

#include <inttypes.h>

static json_t *id_json(uint64_t id)
{
    return id ? json_sprintf(ENTITY_ID_FORMAT, id) : json_null();
}

static json_t *layout_json(const struct entity_info *info)
{
    if (!info->alignment)
        return json_null();
    json_t *parts = json_array();
    VECTOR_FOREACH (const struct layout_part, part, &info->layout)
        json_array_append_new(parts, json_pack("{sIsIsoss}", "bit_offset", (json_int_t)part->start,
                                               "bits", (json_int_t)part->length, "text",
                                               string_json(part->text), "kind",
                                               part->is_field     ? "field"
                                               : part->is_padding ? "padding"
                                                                  : "bases"));
    return json_pack("{sIsIso}", "size", (json_int_t)info->size, "alignment",
                     (json_int_t)info->alignment, "parts", parts);
}

static json_t *option_json(const struct option_entry *option)
{
    json_t *object = json_pack("{so}", "type", string_json(option->type));
    for (enum option_list list = 0; list < OPTION_LIST_COUNT; list++) {
        json_t *items = json_array();
        for (guint i = 0; i < option->lists[list]->len; i++)
            json_array_append_new(items, string_json(option->lists[list]->pdata[i]));
        json_object_set_new(object, option_list_name(list), items);
    }
    return object;
}

static json_t *info_json(const struct entity_info *info)
{
    json_t *places = json_array();
    VECTOR_FOREACH (const struct entity_place, place, &info->places) {
        json_t *object = json_pack("{sisiss}", "line", (int)place->line, "column",
                                   (int)place->column, "role", role_name(place->role));
        path_json_set(object, place->path);
        if (place->option)
            json_object_set_new(object, "option", option_json(place->option));
        json_array_append_new(places, object);
    }
    json_t *mangled = json_array();
    for (size_t i = 0; i < info->mangled.count; i++)
        json_array_append_new(mangled, string_json(info->mangled.items[i]));
    json_t *object =
        json_pack("{sosososososososo}", "name", string_json(info->name), "kind",
                  string_json(kind_name(info->kind)), "entity", id_json(info->id), "signature",
                  string_json(info->signature), "comment", string_json(info->comment), "places",
                  places, "mangled", mangled, "layout", layout_json(info));
    for (enum relation relation = 0; relation < RELATION_COUNT; relation++) {
        json_t *names = json_array();
        VECTOR_FOREACH (const struct relative, relative, &info->relatives[relation])
            json_array_append_new(names, string_json(relative->name));
        json_object_set_new(object, relation_name(relation), names);
    }
    return object;
}

static void append_field(struct output *output, const char *label, const char *value)
{
    g_auto(GStrv) lines = g_strsplit(value ? value : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_string_append_printf(output->text, "  %-15s", line == lines ? label : "");
        output_append(output, STYLE_PLAIN, slice_of(*line));
        g_string_append_c(output->text, '\n');
    }
}

static void append_layout(struct output *output, const struct entity_info *info)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%" PRIu64 " bytes, aligned to %" PRIu64, info->size, info->alignment);
    VECTOR_FOREACH (const struct layout_part, part, &info->layout) {
        g_autofree char *start = layout_amount(part->start);
        g_autofree char *length = layout_amount(part->length);
        g_string_append_printf(text, part->is_field ? "\n%6s %6s  %s" : "\n%6s %6s  (%s)", start,
                               length, part->text);
    }
    append_field(output, "layout:", text->str);
}

static void append_option(struct output *output, const struct option_entry *option)
{
    append_field(output, "type:", option->type);
    for (enum option_list list = 0; list < OPTION_LIST_COUNT; list++) {
        g_autofree char *label = g_strconcat(option_list_label(list), ":", NULL);
        for (guint i = 0; i < option->lists[list]->len; i++)
            append_field(output, i ? "" : label, option->lists[list]->pdata[i]);
    }
}

static void append_info(struct output *output, const struct viewpoint *viewpoint,
                        const struct entity_info *info)
{
    static const char *const labels[] = {
        "base:", "derived:", "overrides:", "overridden by:", "member:"};
    output_append(output, STYLE_MATCH, slice_of(info->name));
    g_string_append_printf(output->text, "  [%s]\n", info->kind ? kind_name(info->kind) : "name");
    append_field(output, "signature:", info->signature);
    append_field(output, "comment:", info->comment);
    g_autoptr(GString) shown = g_string_new(NULL);
    VECTOR_FOREACH (const struct entity_place, place, &info->places) {
        viewpoint_path(viewpoint, place->path, shown);
        g_string_append_printf(shown, ":%u:%u", place->line, place->column);
        append_field(output, place->role == ROLE_DEF ? "defined:" : "declared:", shown->str);
        if (place->option)
            append_option(output, place->option);
    }
    for (size_t i = 0; i < info->mangled.count; i++)
        append_field(output, "mangled:", info->mangled.items[i]);
    for (enum relation relation = 0; relation < RELATION_COUNT; relation++)
        VECTOR_FOREACH (const struct relative, relative, &info->relatives[relation])
            append_field(output, labels[relation], relative->name);
    if (info->alignment)
        append_layout(output, info);
}

static bool explain(struct session *session, const struct lookup_request *request, GError **error)
{
    bool is_explained = !session->output.is_terminal;
    if (!is_explained &&
        !notes_explain_mistake(session->snapshot, request->name, &is_explained, error))
        return false;
    if (!is_explained)
        message_print("no definition or declaration matches");
    return notes_mention_text(session->snapshot, request->name, request->paths, error);
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    struct name_request named = {0};
    g_autoptr(entity_info_vector) infos = NULL;
    if (name_request_read(&named, session->snapshot, arguments, error)) {
        named.request.roles = BIT(ROLE_DEF) | BIT(ROLE_DECL);
        infos = query_entities(session->snapshot, &named.request, ENTITIES_DESCRIBED, NULL, error);
    }
    bool ok = infos && (infos->count || explain(session, &named.request, error));
    name_request_clear(&named);
    if (!ok)
        return EXIT_TROUBLE;
    struct viewpoint viewpoint = viewpoint_of(session->snapshot);
    for (size_t i = 0; i < infos->count; i++) {
        const struct entity_info *info = &infos->items[i];
        if (!session_admit_row(session))
            continue;
        if (arguments_have(arguments, OPTION_JSON)) {
            output_append_json(&session->output, info_json(info));
        } else {
            g_string_append(session->output.text, i ? "\n" : "");
            append_info(&session->output, &viewpoint, info);
        }
    }
    viewpoint_clear(&viewpoint);
    return infos->count ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

const struct command info_command = {
    .name = "info",
    .operand = "NAME",
    .withheld = OFFERED_IN_MCP, /* `show` says as much to an assistant */
    .summary = "describe a symbol: signature, comment, hierarchy and layout",
    .examples = "  sextant info task_struct\n"
                "  sextant info --at src/db.cc:120:9 --json\n",
    .options = "at path kind assume precise limit json db",
    .answer = answer,
};
