/* /api/v1/suggest, in OpenGrok's shape. */
#include "query/search/completion.h"
#include "snapshot/narrowing.h"
#include "util/utf16.h"
#include "web/api/api.h"
#include "web/html/project_choice.h"

/* Stands for the completed word in `queryText`. */
#define IDENTIFIER "\xef\xbf\xbc"

static enum search_field field_named(const char *name)
{
    enum search_field field = 0;
    while (field < SEARCH_FIELD_COUNT && g_strcmp0(search_field_name(field), name) != 0)
        field++;
    return field;
}

static json_t *suggestions_json(const suggestion_vector *suggestions)
{
    json_t *list = json_array();
    VECTOR_FOREACH (const struct suggestion, each, suggestions) {
        json_array_append_new(list,
                              json_pack("{so s[] sI}", "phrase", text_json(slice_of(each->text)),
                                        "projects", "score", (json_int_t)each->files));
    }
    return list;
}

bool api_suggest(const struct request *request, struct reply *reply, GError **error)
{
    int64_t started = g_get_monotonic_time();
    enum search_field field = field_named(request_argument(request, "field"));
    if (field == SEARCH_FIELD_COUNT)
        return fail(error, ERROR_INVALID, "'field' must name a field of the search form");
    const char *typed = request_argument_as_given(request, search_field_name(field));
    g_autofree char *value = g_utf8_make_valid(typed ? typed : "", -1);
    size_t caret = utf16_offset(slice_of(value), request_number(request, "caret", 0, G_MAXUINT));
    const char *const *projects = project_choice_read(request);
    struct completion completion;
    struct snapshot *snapshot = snapshot_narrow(request->snapshot, projects, NULL, error);
    if (!snapshot || !query_complete_search(snapshot, field, value, caret, &completion, error))
        return false;

    g_autofree char *rest = g_strdup_printf("%.*s" IDENTIFIER "%s", (int)completion.start, value,
                                            value + completion.end);
    api_reply(reply,
              json_pack("{sI so ss ss sb}", "time", api_milliseconds_since(started), "suggestions",
                        suggestions_json(completion.suggestions), "identifier", IDENTIFIER,
                        "queryText", rest, "partialResult", completion.is_partial));
    suggestion_vector_free(completion.suggestions);
    return true;
}
