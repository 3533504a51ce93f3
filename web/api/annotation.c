/* /api/v1/annotation: the commit of each line. */
#include "web/api/api.h"
#include "web/html/history/revision_choice.h"

static int compare_oldest_first(const void *left, const void *right)
{
    const struct origin *a = *(void *const *)left, *b = *(void *const *)right;
    return a->time != b->time ? (a->time < b->time ? -1 : 1) : strcmp(a->id, b->id);
}

/* The commits that some line has. The caller owns the array. */
static GPtrArray *commits_of(const struct blame *blame)
{
    GPtrArray *commits = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < blame->lines->len; i++) {
        struct origin *origin = blame->lines->pdata[i];
        if (origin && origin->id && g_hash_table_add(seen, origin))
            g_ptr_array_add(commits, origin);
    }
    g_ptr_array_sort(commits, compare_oldest_first);
    return commits;
}

static json_t *line_of(const char *id, const char *author, const char *description, guint version,
                       guint versions)
{
    return json_pack("{ss so so so}", "revision", id, "author", text_json(slice_of(author)),
                     "description", text_json(slice_of(description)), "version",
                     json_sprintf("%u/%u", version, versions));
}

static void release_json(void *value)
{
    json_decref(value);
}

static void write_lines(struct reply *reply, const struct blame *blame)
{
    g_autoptr(GPtrArray) commits = commits_of(blame);
    g_autoptr(GHashTable) described = g_hash_table_new_full(NULL, NULL, NULL, release_json);
    for (guint i = 0; i < commits->len; i++) {
        struct origin *origin = commits->pdata[i];
        g_autofree char *date = api_date(origin->time);
        g_autofree char *description =
            g_strdup_printf("changeset: %s\nsummary: %s\nuser: %s\ndate: %s", origin->id,
                            origin->subject, origin->author, date);
        g_hash_table_insert(described, origin,
                            line_of(origin->id, origin->author, description, i + 1, commits->len));
    }
    reply_reset(reply, HTTP_OK, MEDIA_JSON);
    g_string_append(reply->body, "[");
    for (guint i = 0; i < blame->lines->len; i++) {
        const struct origin *origin = blame->lines->pdata[i];
        json_t *line = json_incref(g_hash_table_lookup(described, origin));
        const char *excuse = origin ? "Not committed" : "Not known in time";
        api_append_element(reply, line ? line : line_of("", "", excuse, 0, commits->len));
    }
    g_string_append(reply->body, "]");
}

bool api_annotation(const struct request *request, struct reply *reply, GError **error)
{
    g_autoptr(Revision) revision = NULL;
    if (!revision_choice_load(request, &revision, error))
        return false;
    struct slice text = source_text(request->source);
    g_autoptr(FileHistory) history = file_history_new(request->snapshot, request->path, error);
    g_autoptr(Blame) blame = history ? file_history_blame(history, revision, text, error) : NULL;
    if (!blame)
        return false;
    write_lines(reply, blame);
    return source_check(request->source, error);
}
