/* Kconfig, a line at a time. An entry runs to the next line that starts one. */
#include "facts/kconfig.h"
#include "extract/buildfiles/buildfiles.h"
#include "extract/buildfiles/logical_lines.h"
#include "extract/buildfiles/references.h"
#include "extract/scan/record.h"

static const char entry_keywords[] = "config menuconfig choice menu comment if endif endmenu "
                                     "endchoice mainmenu source rsource osource orsource";

struct kconfig_reader {
    struct nesting nesting;
    struct analysis *analysis;
    const char *end;  /* of the text */
    uint32_t region;  /* of the option in hand, or NONE */
    bool is_in_block; /* the entry is a menu or a choice: its dependencies are a condition */
    GString *test;    /* those dependencies */
    GString *name;
};

static struct slice word_at(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && (is_ascii_letter(*at) || is_digit(*at) || *at == '-'))
        at++;
    return slice_between(start, at);
}

static bool is_constant(struct slice word)
{
    bool is_hex = word.length > 2 && word.data[0] == '0' && (word.data[1] | 0x20) == 'x';
    return is_hex || strspn(word.data, "-0123456789") >= word.length ||
           is_listed_word(word, "y n m if on");
}

static struct occurrence *record_option(struct kconfig_reader *reader, struct slice word,
                                        enum role role)
{
    append_slice(g_string_assign(reader->name, OPTION_PREFIX), word);
    return record_name_as(reader->analysis, word, slice_of_string(reader->name), role, KIND_OPTION);
}

static const char *string_end(const char *quote, const char *end)
{
    const char *at = quote + 1;
    while (at < end && *at != *quote)
        at = *at == '$' ? reference_end(at, end) : at + (*at == '\\' && at + 1 < end ? 2 : 1);
    return at + (at < end);
}

/* Reads up to a comment, and returns where that starts. The first option has `access`. */
static const char *read_operands(struct kconfig_reader *reader, const char *at, const char *end,
                                 enum access access)
{
    while (at < end && *at != '#') {
        const char *start = at;
        struct slice word = word_at(at, end);
        at += word.length;
        if (at < end && (*at == '$' || *at == '"' || *at == '\'')) {
            /* What is pasted onto a reference is no name either. */
            at = *at == '$' ? reference_end(at, end) : string_end(at, end);
            at += word_at(at, end).length;
            record_expanded(&reader->nesting, start, at, false);
        } else if (!word.length) {
            at++;
        } else if (is_constant(word)) {
            record_keyword(reader->analysis, word);
        } else {
            record_option(reader, word, ROLE_REF)->access = access;
            access = ACCESS_READ;
        }
    }
    return at;
}

/* Whether an expression has a || outside all parentheses. */
static bool is_disjunction(struct slice expression)
{
    int depth = 0;
    for (const char *at = expression.data; at < slice_end(expression); at++) {
        depth += (*at == '(') - (*at == ')');
        if (*at == '|' && depth == 0)
            return true;
    }
    return false;
}

/* Adds an operand of && to the test, with single blanks. */
static void add_to_test(GString *test, const char *at, const char *end)
{
    struct slice operand = trimmed(at, end);
    bool needs_parentheses = is_disjunction(operand);
    g_string_append(test, test->len ? " && " : "");
    g_string_append(test, needs_parentheses ? "(" : "");
    append_on_one_line(test, operand);
    g_string_append(test, needs_parentheses ? ")" : "");
}

static void end_entry(struct kconfig_reader *reader)
{
    if (reader->is_in_block)
        nesting_set_test(&reader->nesting, slice_of_string(reader->test));
    g_string_truncate(reader->test, 0);
    reader->is_in_block = false;
    reader->region = NONE;
}

/* Help runs from the line after `line_end` to one that is indented less than its first. Returns
 * the end of its last line. */
static const char *read_help(struct kconfig_reader *reader, const char *line_end)
{
    const char *start = NULL, *last = line_end;
    size_t margin = 1;
    for (const char *at = line_end; at < reader->end;) {
        const char *line = skip_line_end(at), *first = skip_blanks(line);
        at = find_line_end(reader->analysis, first);
        if (first == at)
            continue;
        if (indentation_of(line) < margin)
            break;
        if (!start) {
            start = first;
            margin = indentation_of(line);
        }
        last = at;
    }
    if (start)
        record_span(reader->analysis, start, last, SPAN_COMMENT);
    return last;
}

/* Records a path in quotes as an include, and returns its end. NULL for one that is computed. */
static const char *read_source(struct kconfig_reader *reader, const char *at, const char *end)
{
    if (at == end || *at != '"')
        return NULL;
    const char *after = string_end(at, end);
    if (memchr(at, '$', (size_t)(after - at)))
        return NULL;
    return record_span(reader->analysis, at, after, SPAN_INCLUDE);
}

/* Returns where the code of the line ends. */
static const char *read_entry(struct kconfig_reader *reader, struct slice keyword, const char *at,
                              const char *end)
{
    struct slice word = word_at(at, end);
    if (is_listed_word(keyword, "config menuconfig choice") && word.length &&
        at[word.length] != '$') {
        reader->region =
            region_begin(reader->analysis, keyword.data, record_option(reader, word, ROLE_DEF));
        at += word.length;
    } else if (is_listed_word(keyword, "source rsource osource orsource")) {
        const char *after = read_source(reader, at, end);
        if (!after)
            record_expanded(&reader->nesting, at, end, false);
        at = after ? after : end;
    }
    const char *code_end = read_operands(reader, at, end, ACCESS_READ);
    reader->is_in_block = is_listed_word(keyword, "menu choice");
    if (is_listed_word(keyword, "if"))
        add_to_test(reader->test, at, code_end);
    if (is_listed_word(keyword, "if menu choice"))
        nesting_if(&reader->nesting, end, slice_of_string(reader->test));
    else if (is_listed_word(keyword, "endif endmenu endchoice"))
        nesting_endif(&reader->nesting, keyword.data);
    return code_end;
}

static const char *read_attribute(struct kconfig_reader *reader, struct slice keyword,
                                  const char *at, const char *end)
{
    if (is_listed_word(keyword, "option")) {
        record_text(reader->analysis, at, end);
        return end;
    }
    bool is_setting = is_listed_word(keyword, "select imply");
    const char *code_end = read_operands(reader, at, end, is_setting ? ACCESS_WRITE : ACCESS_READ);
    struct slice word = word_at(at, code_end);
    if (reader->is_in_block && is_listed_word(keyword, "depends"))
        add_to_test(reader->test, at + (is_listed_word(word, "on") ? word.length : 0), code_end);
    return code_end;
}

/* name := value, of the macro language. Returns whether the line is one. */
static bool read_assignment(struct kconfig_reader *reader, struct slice word, const char *at,
                            const char *end)
{
    const char *equals = at + (*at == ':' || *at == '+');
    if (!word.length || equals >= end || *equals != '=')
        return false;
    end_entry(reader);
    if (*at == '+') {
        record_name(reader->analysis, word, ROLE_REF, KIND_UNKNOWN)->access =
            ACCESS_READ | ACCESS_WRITE;
    } else {
        struct occurrence *name = record_name(reader->analysis, word, ROLE_DEF, KIND_VARIABLE);
        region_extend(reader->analysis, region_begin(reader->analysis, word.data, name), end);
    }
    record_expanded(&reader->nesting, equals + 1, end, false);
    return true;
}

/* Returns the end of the last line that it took. */
static const char *read_line(struct kconfig_reader *reader, const char *line)
{
    struct analysis *analysis = reader->analysis;
    line = skip_blanks(line);
    const char *end =
        *line == '#' ? find_line_end(analysis, line) : find_logical_line_end(analysis, line);
    struct slice keyword = word_at(line, end);
    const char *at = skip_space(line + keyword.length, end);
    if (read_assignment(reader, keyword, at, end))
        return end;
    record_keyword(analysis, keyword);
    bool starts_entry = is_listed_word(keyword, entry_keywords);
    if (starts_entry)
        end_entry(reader);
    const char *code_end = (starts_entry ? read_entry : read_attribute)(reader, keyword, at, end);
    if (code_end < end)
        record_span(analysis, code_end, end, SPAN_COMMENT);
    if (is_listed_word(keyword, "help ---help---"))
        code_end = end = read_help(reader, end);
    if (keyword.length)
        region_extend(analysis, reader->region, trim_end(line, code_end));
    return end;
}

void kconfig_scan(struct analysis *analysis)
{
    g_autoptr(GString) test = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    struct slice text = analysis->text;
    struct kconfig_reader reader = {{.analysis = analysis}, analysis,     slice_end(text),
                                    .region = NONE,         .test = test, .name = name};
    for (const char *at = text.data + bom_length(text); at < reader.end;)
        at = skip_line_end(read_line(&reader, at));
    end_entry(&reader);
    nesting_finish(&reader.nesting);
}
