#include "web/http/html.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

typedef const char *const entity_table[UCHAR_MAX + 1];

static entity_table text_entities = {['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
static entity_table attribute_entities = {
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;",
};

void html_markup(GString *out, const char *markup)
{
    g_string_append(out, markup);
}

static void write_escaped(GString *out, struct slice text, entity_table entities)
{
    if (text.length == 0)
        return;
    g_autofree char *repaired = NULL;
    if (!g_utf8_validate_len(text.data, text.length, NULL)) {
        repaired = g_utf8_make_valid(text.data, (gssize)text.length);
        text = slice_of(repaired);
    }

    const char *pending = text.data, *end = text.data + text.length;
    for (const char *byte = pending; byte < end; byte++) {
        const char *entity = entities[(unsigned char)*byte];
        if (entity) {
            g_string_append_len(out, pending, byte - pending);
            g_string_append(out, entity);
            pending = byte + 1;
        }
    }
    g_string_append_len(out, pending, end - pending);
}

void html_text(GString *out, struct slice text)
{
    write_escaped(out, text, text_entities);
}

void html_attribute(GString *out, struct slice value)
{
    write_escaped(out, value, attribute_entities);
}

void html_xml_text(GString *out, struct slice text)
{
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)text.length);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_allowed = character < ' ' ? strchr("\t\n\r", *at) != NULL
                                          : character != 0xfffe && character != 0xffff;
        html_text(out, is_allowed ? (struct slice){at, (size_t)(g_utf8_next_char(at) - at)}
                                  : slice_of("\ufffd"));
    }
}

static void write_percent_encoded(GString *out, struct slice bytes, const char *kept)
{
    if (bytes.length == 0)
        return;
    g_autofree char *encoded = g_uri_escape_bytes((const guint8 *)bytes.data, bytes.length, kept);
    g_string_append(out, encoded);
}

void html_url_path(GString *out, struct slice path)
{
    write_percent_encoded(out, path, "/");
}

void html_url_argument(GString *out, struct slice value)
{
    write_percent_encoded(out, value, NULL);
}

void html_header_parameter(GString *out, struct slice value)
{
    g_autofree char *valid = g_utf8_make_valid(value.data, (gssize)value.length);
    g_string_append(out, "UTF-8''");
    write_percent_encoded(out, slice_of(valid), NULL);
}

void html_number(GString *out, uint64_t number)
{
    char digits[sizeof "18446744073709551615"];
    g_string_append_len(out, digits, snprintf(digits, sizeof digits, "%" PRIu64, number));
}

void html_count(GString *out, uint64_t count)
{
    size_t first_digit = out->len;
    html_number(out, count);
    for (size_t group = out->len; group > first_digit + 3; group -= 3)
        g_string_insert_c(out, (gssize)group - 3, ',');
}

void html_size(GString *out, uint64_t bytes)
{
    g_autofree char *size = g_format_size(bytes);
    html_text(out, slice_of(size));
}

static void write_time(GString *out, int64_t seconds_since_epoch, const char *format)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds_since_epoch);
    if (!time)
        return;
    g_autofree char *text = g_date_time_format(time, format);
    g_string_append(out, text);
}

void html_time(GString *out, int64_t seconds_since_epoch)
{
    write_time(out, seconds_since_epoch, "<time datetime=\"%FT%TZ\">%F %R UTC</time>");
}

void html_date(GString *out, int64_t seconds_since_epoch)
{
    write_time(out, seconds_since_epoch, "<time datetime=\"%FT%TZ\">%F</time>");
}

/* The server never sets a locale, so the names are English. */
void html_http_date(GString *out, int64_t seconds_since_epoch)
{
    write_time(out, seconds_since_epoch, "%a, %d %b %Y %T GMT");
}

void html_hidden_input(GString *out, const char *name, const char *value)
{
    html_markup(out, "<input type=\"hidden\" name=\"");
    html_attribute(out, slice_of(name));
    html_markup(out, "\" value=\"");
    html_attribute(out, slice_of(value));
    html_markup(out, "\">");
}

void html_option(GString *out, const char *value, const char *label, bool is_selected)
{
    html_markup(out, "<option value=\"");
    html_attribute(out, slice_of(value));
    html_markup(out, is_selected ? "\" selected>" : "\">");
    html_text(out, slice_of(label));
    html_markup(out, "</option>");
}
