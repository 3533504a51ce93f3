/* /api/v1/sextant/COMMAND: what the command of that name prints with --json, a page at a time. */
#include "cli/commands/table.h"
#include "cli/request/served.h"
#include "web/api/api.h"

/* Each name with the array of its values. The caller owns the object. */
static json_t *parameters_json(const struct request *request)
{
    json_t *parameters = json_object();
    for (guint i = 0; i < request->given->len; i += 2) {
        const char *name = request->given->pdata[i];
        if (!json_object_get(parameters, name))
            json_object_set_new_nocheck(parameters, name, json_array());
        json_array_append_new(json_object_get(parameters, name),
                              json_string_nocheck(request->given->pdata[i + 1]));
    }
    return parameters;
}

static void write_page(struct reply *reply, const struct served_page *page)
{
    json_t *notes = json_array();
    for (char **note = page->notes; *note; note++)
        json_array_append_new(notes, text_json(slice_of(*note)));
    bool has_more = page->count > page->end;
    json_t *object =
        json_pack("{sIsoso}", "count", (json_int_t)page->count, "cursor",
                  has_more ? json_sprintf("%zu", page->end) : json_null(), "notes", notes);
    api_admit_gaps(object, page->is_cut_short, page->is_cut_short && !has_more);
    api_reply(reply, object);

    /* The rows are JSON already, one a line. */
    g_string_truncate(reply->body, reply->body->len - strlen("}"));
    g_string_append(reply->body, ",\"results\":[");
    g_string_append(reply->body, g_strdelimit(g_strchomp(page->text->str), "\n", ','));
    g_string_append(reply->body, "]}");
}

bool api_command(const struct request *request, struct reply *reply, GError **error)
{
    const struct command *command = served_command_named(request->path, OFFERED_IN_API, error);
    struct served_page page = {0};
    json_t *parameters = parameters_json(request);
    bool ok = command &&
              served_answer(&page, request->snapshot, command, OFFERED_IN_API, parameters, error);
    if (ok)
        write_page(reply, &page);
    json_decref(parameters);
    served_page_clear(&page);
    return ok;
}

bool api_commands(const struct request *request G_GNUC_UNUSED, struct reply *reply,
                  GError **error G_GNUC_UNUSED)
{
    api_reply(reply, served_commands_json(OFFERED_IN_API));
    return true;
}
