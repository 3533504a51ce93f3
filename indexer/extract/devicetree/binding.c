/* A binding document is a schema in YAML. Only the strings that it allows for `compatible` are
 * names, and indentation alone finds them. The rest is one long string. */
#include "extract/devicetree/devicetree.h"
#include "extract/scan/record.h"

#define NO_BLOCK SIZE_MAX

struct binding_reader {
    struct analysis *analysis;
    /* The indentation of each of these keys, while the line in hand is in its block. */
    size_t compatible, description;
    bool awaits_value, is_in_list; /* of `compatible`; the list is one in [brackets] */
    bool is_in_properties;         /* and not among the conditions, which only repeat strings */
    const char *text;              /* where the string in hand starts */
};

static bool is_key(const char *at, const char *key)
{
    return strncmp(at, key, strlen(key)) == 0;
}

static bool take(const char **at, const char *word)
{
    bool is_there = is_key(*at, word);
    *at += is_there ? strlen(word) : 0;
    *at += strspn(*at, " ");
    return is_there;
}

/* The values of `- const: a`, `- a` or `enum: [a, b]`. They may go on in the next line. */
static void read_values(struct binding_reader *reader, const char *at, const char *end)
{
    bool has_value = reader->awaits_value;
    while (take(&at, "- "))
        has_value = true;
    has_value |= take(&at, "const:") || take(&at, "enum:");
    reader->is_in_list |= take(&at, "[");
    while (has_value && at < end && *at != '#') {
        at += *at == '"' || *at == '\'';
        struct slice value = {at, strcspn(at, " \t\"']\r\n")};
        const char *after = slice_end(value);
        value.length -= reader->is_in_list && value.length && after[-1] == ',';
        has_value = compatible_is_valid(value);
        if (has_value) {
            record_text(reader->analysis, reader->text, at);
            compatible_record(reader->analysis, value,
                              reader->is_in_properties ? ROLE_DECL : ROLE_REF);
            reader->text = slice_end(value);
        }
        at = after + strspn(after, " \t\"',");
        has_value &= reader->is_in_list;
    }
    reader->awaits_value = has_value;
    reader->is_in_list &= has_value;
}

static void read_line(struct binding_reader *reader, const char *line, const char *end)
{
    size_t indentation = strspn(line, " ");
    const char *at = line + indentation;
    if (at == end || *at == '#' ||
        (reader->description != NO_BLOCK && indentation > reader->description))
        return;
    reader->description = NO_BLOCK;
    if (indentation <= reader->compatible) {
        reader->compatible = NO_BLOCK;
        reader->awaits_value = reader->is_in_list = false;
    }
    if (indentation == 0)
        reader->is_in_properties = take(&at, "properties:") || take(&at, "patternProperties:");
    const char *key = at;
    take(&key, "- ");
    if (is_key(key, "description:") || is_key(key, "examples:"))
        reader->description = (size_t)(key - line);
    else if (reader->compatible != NO_BLOCK)
        read_values(reader, at, end);
    else if (is_key(key, "compatible:"))
        reader->compatible = (size_t)(key - line);
}

void binding_scan(struct analysis *analysis)
{
    struct slice text = analysis->text;
    struct binding_reader reader = {analysis, NO_BLOCK, NO_BLOCK,
                                    .text = text.data + bom_length(text)};
    for (size_t at = bom_length(text); at < text.length; at = next_line_from(text, at))
        read_line(&reader, text.data + at, text.data + line_end_from(text, at));
    record_text(analysis, reader.text, slice_end(text));
}
