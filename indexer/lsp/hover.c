/* What a name is: the head of its definition, its comment, and what the compiler adds. */
#include "lsp/requests.h"
#include "query/symbols/doc_comment.h"
#include "query/symbols/entities.h"
#include "query/symbols/occurrence_json.h"
#include "snapshot/line_window.h"

#include <inttypes.h>

enum { DEFINITIONS_SHOWN = 3, HEAD_LINES = 8, LINE_BYTES = 200 };

struct hover {
    const struct lsp_request *request;
    GString *text;
    char *comment; /* of the first definition */
    guint shown;
    bool has_more;
};

/* A source's text must not become markup. */
static void append_prose(struct hover *hover, const char *prose)
{
    bool is_markdown = hover->request->server->takes_markdown;
    for (; *prose; prose++) {
        if (is_markdown && strchr("\\`*_[]<>&#|~", *prose))
            g_string_append_c(hover->text, '\\');
        g_string_append_c(hover->text, *prose);
    }
    g_string_append(hover->text, "\n\n");
}

static void append_code(struct hover *hover, enum language language, const char *code)
{
    if (!hover->request->server->takes_markdown) {
        append_prose(hover, code);
        return;
    }
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(code, fence->str))
        g_string_append_c(fence, '`');
    g_autofree char *label =
        g_ascii_strdown(language == LANGUAGE_CXX ? "cpp" : language_name(language), -1);
    g_string_append_printf(hover->text, "%s%s\n%s\n%s\n\n", fence->str, label, code, fence->str);
}

static int open_parentheses(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += (*text == '(') - (*text == ')');
    return count;
}

/* The lines from the start of a function to the end of its parameters, and a macro's first few. */
static char *head_of(struct source *source, const struct hit *hit)
{
    uint32_t own = source_line_at(source, hit->offset).number;
    uint32_t first = source_line_at(source, symbol_span(source, hit).start).number;
    first = own - first < HEAD_LINES / 2 ? first : own;
    GString *head = g_string_new(NULL);
    for (uint32_t number = first; number < first + HEAD_LINES; number++) {
        struct line line = source_line(source, number);
        struct line_window window =
            line_window_around(line, number == own ? hit : NULL, LINE_BYTES);
        g_string_append_len(head, line.text.data + window.start,
                            (gssize)(window.end - window.start));
        bool goes_on = hit->kind == KIND_FUNCTION ? open_parentheses(head->str) > 0
                                                  : g_str_has_suffix(head->str, "\\");
        if (number >= own && !goes_on)
            break;
        g_string_append_c(head, '\n');
    }
    return g_strstrip(g_string_free(head, FALSE));
}

static bool find_comment(struct source *source, const char *path G_GNUC_UNUSED,
                         const hit_vector *hits, void *data)
{
    struct hover *hover = data;
    const struct hit *hit = &hits->items[0];
    if (hit->kind != KIND_ARGUMENT)
        hover->comment = source_doc_comment(source, symbol_span(source, hit).start, hit);
    return false;
}

static bool append_definitions(struct source *source, const char *path, const hit_vector *hits,
                               void *data)
{
    struct hover *hover = data;
    if (hover->shown == 0)
        find_comment(source, path, hits, hover);
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t i = 0; i < hits->count; i++) {
        hover->has_more = hover->shown == DEFINITIONS_SHOWN;
        if (hover->has_more)
            break;
        const struct hit *hit = &hits->items[i];
        source_qualified_name(source, hit, name);
        g_autofree char *title =
            g_strdup_printf("%s %s, %s:%u", hit->kind ? kind_name(hit->kind) : "name",
                            hit->binding == NONE ? name->str : hover->request->subject.name, path,
                            source_line_at(source, hit->offset).number);
        g_autofree char *head = head_of(source, hit);
        append_prose(hover, title);
        append_code(hover, source_language(source), head);
        hover->shown++;
    }
    return !hover->has_more;
}

static bool append_compiled(struct hover *hover, GError **error)
{
    const struct lsp_request *request = hover->request;
    struct lookup_request asked =
        subject_request(&request->subject, BIT(ROLE_DEF) | BIT(ROLE_DECL));
    asked.only_precise = true;
    g_autoptr(entity_info_vector) infos =
        query_entities(request->server->snapshot, &asked, ENTITIES_DESCRIBED, NULL, error);
    if (!infos || infos->count == 0)
        return infos != NULL;
    const struct entity_info *info = &infos->items[0];
    g_autoptr(GString) facts = g_string_new(NULL);
    if (info->alignment)
        g_string_printf(facts, "%" PRIu64 " bytes, aligned to %" PRIu64, info->size,
                        info->alignment);
    else if (info->signature)
        g_string_printf(facts, "As compiled: %s", info->signature);
    if (facts->len)
        append_prose(hover, facts->str);
    return true;
}

static bool describe(struct hover *hover, GError **error)
{
    struct snapshot *snapshot = hover->request->server->snapshot;
    const struct subject *subject = &hover->request->subject;
    if (!subject_origins(snapshot, subject, ROLE_DEF,
                         (struct place_visitor){append_definitions, hover}, error))
        return false;
    if (hover->has_more)
        append_prose(hover, "There are more of this name.");
    if (hover->shown == 1 && !hover->comment &&
        !subject_origins(snapshot, subject, ROLE_DECL, (struct place_visitor){find_comment, hover},
                         error))
        return false;
    /* Among several, it would not be clear which one is described. */
    if (hover->shown == 1 && hover->comment)
        append_prose(hover, hover->comment);
    return !subject->is_precise || append_compiled(hover, error);
}

bool answer_hover(struct lsp_request *request, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    struct hover hover = {request, .text = text};
    const struct subject *subject = &request->subject;
    bool ok = !subject->name || describe(&hover, error);
    g_free(hover.comment);
    if (!ok || text->len == 0)
        return ok;
    struct ruler ruler = {.source = request->source};
    rpc_append(request->result,
               json_pack("{s{ssso}so}", "contents", "kind",
                         request->server->takes_markdown ? "markdown" : "plaintext", "value",
                         text_json(slice_of(g_strchomp(text->str))), "range",
                         ruler_range(&ruler, subject->offset, subject->offset + subject->length)));
    return true;
}
