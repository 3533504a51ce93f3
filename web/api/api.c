#include "web/api/api.h"

static int append_dumped(const char *bytes, size_t length, void *body)
{
    g_string_append_len(body, bytes, (gssize)length);
    return 0;
}

void api_append(struct reply *reply, json_t *value)
{
    reply->media_type = MEDIA_JSON;
    json_dump_callback(value, append_dumped, reply->body, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
}

void api_append_element(struct reply *reply, json_t *value)
{
    if (!reply->body->len || reply->body->str[reply->body->len - 1] != '[')
        g_string_append_c(reply->body, ',');
    api_append(reply, value);
}

void api_reply(struct reply *reply, json_t *value)
{
    reply_reset(reply, HTTP_OK, MEDIA_JSON);
    api_append(reply, value);
}

json_t *api_path_json(const char *path)
{
    g_autofree char *rooted = g_strconcat("/", path, NULL);
    return text_json((struct slice){rooted, strlen(rooted) - g_str_has_suffix(path, "/")});
}

char *api_date(int64_t seconds_since_epoch)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(seconds_since_epoch);
    return date ? g_date_time_format(date, "%FT%T.000+00:00") : g_strdup("");
}

json_int_t api_milliseconds_since(int64_t started)
{
    return (g_get_monotonic_time() - started) / G_TIME_SPAN_MILLISECOND;
}

void api_admit_gaps(json_t *object, bool is_at_least, bool is_partial)
{
    if (is_at_least)
        json_object_set_new(object, "atLeast", json_true());
    if (is_partial)
        json_object_set_new(object, "partialResult", json_true());
}

bool api_unknown(const struct request *request, G_GNUC_UNUSED struct reply *reply, GError **error)
{
    return fail(error, ERROR_NOT_FOUND, "there is no endpoint at %s", request->url_path);
}

void api_failure(G_GNUC_UNUSED const struct request *request, struct reply *reply,
                 const GError *error)
{
    api_reply(reply, json_pack("{so}", "message", text_json(slice_of(error->message))));
    reply->status = page_failure_status(error);
}
