#include "rpc/rpc.h"

#include "query/symbols/occurrence_json.h"
#include "util/lines.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { HEADER_BYTES_MAX = 1000, BODY_BYTES_MAX = 256 << 20, MESSAGE_TYPE_WARNING = 2 };

static const char length_field[] = "Content-Length:";

static bool is_by_line;

void rpc_start(enum rpc_framing framing)
{
    is_by_line = framing == RPC_BY_LINE;
    /* A buffer would hide messages from poll. */
    if (!is_by_line)
        setvbuf(stdin, NULL, _IONBF, 0);
}

bool rpc_is_quiet(void)
{
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) == 0;
}

/* Leaves `*length` at 0 if the input ends before the header starts. */
static bool read_header(guint64 *length, GError **error)
{
    char line[HEADER_BYTES_MAX];
    bool has_started = false;
    while (fgets(line, sizeof line, stdin)) {
        if (!*g_strstrip(line) && has_started)
            return *length || fail(error, ERROR_INVALID, "a message has no Content-Length");
        has_started |= *line != 0;
        if (*line && !strchr(line, ':'))
            return fail(error, ERROR_INVALID,
                        "expected a header of the Language Server Protocol, but got '%.80s'", line);
        if (g_ascii_strncasecmp(line, length_field, strlen(length_field)) != 0)
            continue;
        const char *value = g_strchug(line + strlen(length_field));
        if (!g_ascii_string_to_unsigned(value, 10, 1, BODY_BYTES_MAX, length, NULL))
            return fail(error, ERROR_INVALID, "Content-Length must be from 1 to %d, but is '%s'",
                        BODY_BYTES_MAX, value);
    }
    return !has_started || fail(error, ERROR_INVALID, "the input ends inside a header");
}

/* Passes over blank lines. */
static GString *read_line(GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (int byte; (byte = getchar()) != EOF && (byte != '\n' || !line->len);) {
        if (line->len == BODY_BYTES_MAX) {
            (void)fail(error, ERROR_INVALID, "a message is longer than %d bytes", BODY_BYTES_MAX);
            return NULL;
        }
        if (line->len || !g_ascii_isspace(byte))
            g_string_append_c(line, (char)byte);
    }
    return line->len ? g_steal_pointer(&line) : NULL;
}

GString *rpc_read(GError **error)
{
    if (is_by_line)
        return read_line(error);
    guint64 length = 0;
    if (!read_header(&length, error) || length == 0)
        return NULL;
    g_autoptr(GString) body = g_string_set_size(g_string_new(NULL), length);
    bool ok = fread(body->str, 1, length, stdin) == length ||
              fail(error, ERROR_INVALID, "the input ends inside a message");
    return ok ? g_steal_pointer(&body) : NULL;
}

/* Whether `text` starts with the escape of a surrogate whose second digit is one of `digits`. */
static bool is_surrogate(const char *text, const char *digits)
{
    return g_str_has_prefix(text, "\\u") && g_ascii_tolower(text[2]) == 'd' && text[3] &&
           strchr(digits, text[3]) && text[4] && text[5];
}

static void replace_lone_surrogates(char *json)
{
    static const char high[] = "89abAB", low[] = "cdefCDEF", replacement[] = "\\ufffd";
    const size_t escape = sizeof replacement - 1;
    for (char *at = strchr(json, '\\'); at && at[1]; at = strchr(at + 2, '\\')) {
        if (is_surrogate(at, high) && is_surrogate(at + escape, low))
            at += escape;
        else if (is_surrogate(at, high) || is_surrogate(at, low))
            memcpy(at, replacement, escape);
    }
}

json_t *rpc_parse(const GString *body, GError **error)
{
    g_autofree char *text = g_utf8_make_valid(body->str, (gssize)body->len);
    replace_lone_surrogates(text);
    json_error_t fault;
    json_t *message =
        json_loads(text + bom_length(slice_of(text)), JSON_ALLOW_NUL | JSON_DECODE_ANY, &fault);
    if (!message)
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "a message is not JSON: %s", fault.text);
    return message;
}

void rpc_append(GString *text, json_t *value)
{
    append_json_text(text, value, 0);
}

void rpc_append_element(GString *text, json_t *value)
{
    if (text->str[text->len - 1] != '[')
        g_string_append_c(text, ',');
    rpc_append(text, value);
}

/* Takes over the reference to `head`, an object, and sends it with one more member. */
static void send_with(struct output *output, json_t *head, const char *key, const GString *value)
{
    g_autoptr(GString) start = g_string_new(NULL);
    json_object_set_new(head, "jsonrpc", json_string("2.0"));
    rpc_append(start, head);
    g_string_append_printf(g_string_truncate(start, start->len - 1), ",\"%s\":", key);
    if (!is_by_line)
        g_string_append_printf(output->text, "%s %zu\r\n\r\n", length_field,
                               start->len + value->len + 1);
    append_slice(output->text, slice_of_string(start));
    append_slice(output->text, slice_of_string(value));
    g_string_append(output->text, is_by_line ? "}\n" : "}");
    output_flush(output);
}

void rpc_reply(struct output *output, const json_t *id, const GString *result)
{
    send_with(output, json_pack("{sO?}", "id", id), "result", result);
}

void rpc_refuse(struct output *output, const json_t *id, enum rpc_code code, const char *message)
{
    rpc_refuse_with(output, id, code, message, NULL);
}

void rpc_refuse_with(struct output *output, const json_t *id, enum rpc_code code,
                     const char *message, json_t *data)
{
    g_autoptr(GString) error = g_string_new(NULL);
    rpc_append(error,
               json_pack("{sisoso*}", "code", code, "message", string_json(message), "data", data));
    send_with(output, json_pack(is_by_line ? "{sO*}" : "{sO?}", "id", id), "error", error);
}

void rpc_warn(struct output *output, const char *message)
{
    g_autofree char *text = g_strconcat("sextant: ", message, NULL);
    g_autoptr(GString) params = g_string_new(NULL);
    rpc_append(params,
               json_pack("{siso}", "type", MESSAGE_TYPE_WARNING, "message", string_json(text)));
    send_with(output, json_pack("{ss}", "method", "window/showMessage"), "params", params);
}
