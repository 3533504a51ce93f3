#include "measure/readers/json.h"

#include "util/count.h"

/* Jansson builds a whole document in memory, at about fifteen times its size. */
enum { DOCUMENT_LIMIT_MB = 256 };

struct json_feed {
    struct input *input;
    size_t fed;
    bool has_text, is_at_end;
};

/* Stops at each `}`, so that Jansson never reads into the next document. */
static size_t feed(void *buffer, size_t size, void *data)
{
    struct json_feed *state = data;
    struct slice bytes = input_bytes(state->input, size, '}');
    for (size_t i = 0; i < bytes.length && !state->has_text; i++)
        state->has_text = !g_ascii_isspace(bytes.data[i]);
    state->is_at_end = bytes.length == 0;
    state->fed += bytes.length;
    if (state->fed > (size_t)DOCUMENT_LIMIT_MB << 20)
        input_refuse(state->input,
                     "a JSON document may have %d MB; for coverage, LCOV has no limit",
                     DOCUMENT_LIMIT_MB);
    memcpy(buffer, bytes.data, bytes.length);
    return bytes.length;
}

json_t *input_json(struct input *input)
{
    struct json_feed state = {.input = input};
    json_error_t error;
    json_t *document = json_load_callback(feed, &state, JSON_DISABLE_EOF_CHECK, &error);
    if (!document && state.has_text && state.is_at_end)
        input_refuse(input, "the file is truncated: it ends in the middle of its JSON");
    else if (!document && state.has_text)
        input_refuse(input, "the JSON is malformed: %s", error.text);
    return document;
}

uint64_t json_count(const json_t *value)
{
    if (json_is_integer(value))
        return (uint64_t)MAX(json_integer_value(value), 0);
    double real = json_real_value(value);
    return real >= (double)COUNT_MAX ? COUNT_MAX : (uint64_t)MAX(real, 0);
}

uint32_t json_line(const json_t *value)
{
    return (uint32_t)MIN(json_count(value), UINT32_MAX - 1);
}
