/* /api/v1/file/: a file's bytes, genre and definitions. */
#include "query/symbols/definition.h"
#include "snapshot/line_window.h"
#include "util/utf16.h"
#include "web/api/api.h"

bool api_content(const struct request *request, struct reply *reply, GError **error)
{
    if (!page_raw(request, reply, error))
        return false;
    if (request->accept && strstr(request->accept, MEDIA_BYTES))
        reply->media_type = MEDIA_BYTES;
    return true;
}

/* OpenGrok's other genres are of binary files, which the index leaves out. */
bool api_genre(const struct request *request, struct reply *reply, GError **error)
{
    reply_reset(reply, HTTP_OK, MEDIA_TEXT);
    g_string_append(reply->body, "PLAIN");
    return request_load_file(request, error);
}

static json_t *take_string(char *string)
{
    json_t *value = string ? text_json(slice_of(string)) : json_null();
    g_free(string);
    return value;
}

static json_t *definition_json(struct source *source, const struct hit *hit, struct line line,
                               size_t column)
{
    struct line_window window = line_window_around(line, hit, API_LINE_BYTES);
    size_t start = hit->offset - line.offset;
    struct slice spelt = {line.text.data + start, MIN(hit->length, line.text.length - start)};
    size_t end = column + utf16_length(spelt);
    return json_pack(
        "{ss so so so sI sI sI so}", "type", kind_name(hit->kind), "signature",
        take_string(definition_parameters(source, hit)), "text",
        text_json((struct slice){line.text.data + window.start, window.end - window.start}),
        "symbol", text_json(hit->name), "lineStart", (json_int_t)column, "lineEnd", (json_int_t)end,
        "line", (json_int_t)line.number, "namespace",
        take_string(definition_container(source, hit)));
}

/* How far columns have been counted, so that a long line is read once. */
struct counter {
    struct line line;
    size_t bytes, units;
};

static void append_definition(struct reply *reply, struct source *source, struct hit *hit,
                              struct counter *counter)
{
    hit_infer_head(hit);
    if (hit->role != ROLE_DEF || !kind_name(hit->kind))
        return;
    if (hit->offset >= counter->line.offset + counter->line.text.length)
        *counter = (struct counter){.line = source_line_at(source, hit->offset)};
    struct line line = counter->line;
    size_t start = hit->offset - line.offset;
    if (start >= line.text.length)
        return;
    counter->units +=
        utf16_length((struct slice){line.text.data + counter->bytes, start - counter->bytes});
    counter->bytes = start;
    api_append_element(reply, definition_json(source, hit, line, counter->units));
    reply_pack_if_long(reply);
}

bool api_definitions(const struct request *request, struct reply *reply, GError **error)
{
    struct source *source = request->source;
    if (!request_load_file(request, error))
        return false;
    reply_reset(reply, HTTP_OK, MEDIA_JSON);
    g_string_append(reply->body, "[");
    g_autoptr(hit_vector) hits = hit_vector_new();
    struct counter counter = {0};
    for (struct hit_range range = source_ranges(source); hit_range_next(&range);) {
        source_hits_in(source, &range, hits);
        for (size_t i = 0; i < hits->count; i++)
            append_definition(reply, source, &hits->items[i], &counter);
    }
    g_string_append(reply->body, "]");
    return source_check(source, error);
}
