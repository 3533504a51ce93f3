#include "mcp/tools.h"

#include "cli/commands/table.h"
#include "cli/request/served.h"
#include "query/symbols/occurrence_json.h"

const char tools_instructions[] =
    "Sextant cross-references this source tree, and sees edits as soon as they are saved. Prefer "
    "it to searching and reading files: show gives one definition whole, and refs and callers give "
    "uses with their enclosing function. A plain name means every symbol spelt so; Type::member or "
    "`at` means one. Rows are `LINE: text  [notes]` under their file. A row marked unsure may mean "
    "another symbol of that name.";

json_t *tools_list(void)
{
    json_t *tools = served_commands_json(OFFERED_IN_MCP);
    for (size_t i = 0; i < json_array_size(tools); i++)
        json_object_set_new(json_array_get(tools, i), "annotations",
                            json_pack("{sbsb}", "readOnlyHint", true, "openWorldHint", false));
    return json_pack("{so}", "tools", tools);
}

static void append_extent(GString *text, const struct served_page *page)
{
    const char *least = page->is_cut_short ? "at least " : "";
    if (page->count > page->end)
        g_string_append_printf(text, "[%zu-%zu of %s%zu; for more, repeat with cursor \"%zu\"]\n",
                               page->first + 1, page->end, least, page->count, page->end);
    else if (page->is_cut_short)
        g_string_append(text, "[time ran out, so rows may be missing; ask a narrower question]\n");
    else if (page->count && page->first >= page->count)
        g_string_append_printf(text, "[the cursor is past the end: there are %zu]\n", page->count);
    else if (page->first)
        g_string_append_printf(text, "[%zu-%zu of %zu]\n", page->first + 1, page->end, page->count);
    else if (!text->len)
        g_string_append(text, "[nothing found]\n");
}

static json_t *text_result(const char *text, bool is_error)
{
    return json_pack("{s[{ssso}]sb}", "content", "type", "text", "text", string_json(text),
                     "isError", is_error);
}

json_t *tools_call(struct workspace *workspace, const struct command *command, json_t *parameters)
{
    g_autoptr(GError) error = NULL;
    struct served_page page = {0};
    struct snapshot *snapshot = workspace_begin(workspace, &error);
    bool ok =
        snapshot && served_answer(&page, snapshot, command, OFFERED_IN_MCP, parameters, &error);
    snapshot_free(snapshot);
    if (ok) {
        append_extent(page.text, &page);
        for (char **note = page.notes; *note; note++)
            g_string_append_printf(page.text, "[%s]\n", *note);
        if (workspace_other_root(workspace) && page.end > page.first)
            g_string_append_printf(page.text, "[paths are relative to %s]\n",
                                   workspace_other_root(workspace));
    }
    json_t *result = text_result(ok ? page.text->str : error->message, !ok);
    served_page_clear(&page);
    return result;
}
