/* Make, a logical line at a time, by the rules of GNU make. */
#include "extract/buildfiles/buildfiles.h"
#include "extract/buildfiles/logical_lines.h"
#include "extract/buildfiles/references.h"
#include "extract/scan/record.h"
#include "facts/kconfig.h"

struct make_reader {
    struct nesting nesting;
    struct analysis *analysis;
    const char *line, *line_end; /* the one in hand */
    const char *rule_end;        /* so far; NULL outside a rule, where a tab starts no recipe */
    u32_vector targets;          /* the regions of that rule's */
    size_t defines;              /* how many `define`s are open */
    uint32_t macro;              /* the region of the outermost, or NONE */
    GString *test;
};

/* The first of `bytes` that is neither escaped nor in a reference, or `end`. */
static const char *find_outside(const char *at, const char *end, const char *bytes)
{
    while (at < end && (!*at || !strchr(bytes, *at)))
        at = *at == '$' ? reference_end(at, end) : at + (*at == '\\' && at + 1 < end ? 2 : 1);
    return at;
}

static struct slice word_at(const char *at, const char *end)
{
    at = skip_space(at, end);
    const char *start = at;
    while (at < end && !is_space_at(at))
        at = *at == '$' ? reference_end(at, end) : at + 1;
    return slice_between(start, at);
}

/* Records a word as a name, or as text if it is computed; then the result is NULL. Of a file such
 * as $(obj)/table.h, what follows the folder is the name. */
static struct occurrence *read_word(struct make_reader *reader, struct slice word, enum role role,
                                    enum kind kind)
{
    const char *end = slice_end(word), *start = word.data;
    for (const char *at = start; (at = memchr(at, '$', (size_t)(end - at)));)
        start = at = reference_end(at, end);
    if (start > word.data)
        start = kind == KIND_TARGET && start < end && *start == '/' ? start + 1 : end;
    if (end - start == 1 && *start == '|') /* before order-only prerequisites */
        start = end;
    record_expanded(&reader->nesting, word.data, start, false);
    return start < end ? record_name(reader->analysis, slice_between(start, end), role, kind)
                       : NULL;
}

static void read_uses(struct make_reader *reader, const char *at, const char *end, enum kind kind)
{
    for (struct slice word; (word = word_at(at, end)).length; at = slice_end(word)) {
        struct occurrence *use = read_word(reader, word, ROLE_REF, kind);
        if (use)
            use->access = ACCESS_READ;
    }
}

/* Passes export, override and their like. */
static const char *read_modifiers(struct make_reader *reader, const char *at, const char *end)
{
    for (;;) {
        struct slice word = word_at(at, end);
        const char *next = skip_space(slice_end(word), end);
        if (!is_listed_word(word, "export unexport override private undefine") ||
            (next < end && strchr("=:+?!", *next)))
            return word.data;
        record_keyword(reader->analysis, word);
        at = next;
    }
}

/* `equals` is the last byte of the operator. An addition is a write, and any other defines. */
static void read_assignment(struct make_reader *reader, const char *at, const char *equals,
                            const char *end)
{
    const char *name_end = equals;
    while (name_end > at && strchr(":+?!", name_end[-1]))
        name_end--;
    bool defines = *name_end != '+';
    struct slice word = word_at(at, name_end);
    struct occurrence *name =
        read_word(reader, word, defines ? ROLE_DEF : ROLE_REF, defines ? KIND_VARIABLE : 0);
    if (name && defines)
        region_extend(reader->analysis, region_begin(reader->analysis, at, name),
                      trim_end(at, end));
    else if (name)
        name->access = ACCESS_READ | ACCESS_WRITE;
    record_expanded(&reader->nesting, slice_end(word), name_end, false);
    record_expanded(&reader->nesting, equals + 1, end, false);
}

/* .PHONY and its like. */
static bool is_special_target(struct slice word)
{
    return word.length > 2 && *word.data == '.' &&
           strspn(word.data + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") >= word.length - 1;
}

static void read_targets(struct make_reader *reader, const char *at, const char *colon,
                         enum role role)
{
    const char *end = colon - (colon > at && colon[-1] == '&'); /* grouped targets */
    for (struct slice word; (word = word_at(at, end)).length; at = slice_end(word)) {
        if (is_special_target(word)) {
            record_keyword(reader->analysis, word);
            continue;
        }
        const struct occurrence *name = read_word(reader, word, role, KIND_TARGET);
        if (!name || role != ROLE_DEF)
            continue;
        uint32_t region = region_begin(reader->analysis, word.data, name);
        if (reader->targets.count < NESTING_DEPTH_MAX)
            *vector_push(&reader->targets) = region;
        else
            reader->analysis->limit = "only the first " G_STRINGIFY(
                NESTING_DEPTH_MAX) " targets of a rule have its recipe";
    }
}

/* Each target runs from its own name to the end of the recipe, so their regions nest. */
static void end_rule(struct make_reader *reader)
{
    VECTOR_FOREACH (const uint32_t, target, &reader->targets)
        region_extend(reader->analysis, *target, reader->rule_end);
    reader->targets.count = 0;
    reader->rule_end = NULL;
}

/* Or a variable that is set for some targets: `debug: CFLAGS += -g`. */
static void read_rule(struct make_reader *reader, const char *at, const char *colon,
                      const char *end)
{
    const char *rest = colon + 1 + (colon + 1 < end && colon[1] == ':');
    const char *stop = find_outside(rest, end, "=;");
    bool sets_variable = stop < end && *stop == '=';
    read_targets(reader, at, colon, sets_variable ? ROLE_REF : ROLE_DEF);
    if (sets_variable) {
        read_assignment(reader, read_modifiers(reader, rest, stop), stop, end);
        return;
    }
    /* targets: pattern: prerequisites */
    const char *second = find_outside(rest, stop, ":");
    read_uses(reader, rest, second, KIND_TARGET);
    read_uses(reader, MIN(second + 1, stop), stop, KIND_TARGET);
    record_expanded(&reader->nesting, stop, end, false);
    reader->rule_end = trim_end(at, end);
}

/* The operands of (a,b) or of "a" "b". */
static bool split_operands(struct slice text, struct slice operands[2])
{
    if (text.length < 3)
        return false;
    const char *first = text.data + 1, *last = slice_end(text) - 1;
    const char *middle = find_outside(first, last, *text.data == '(' ? "," : "\"'");
    const char *second = middle;
    if (*text.data != '(' && middle < last)
        second = find_outside(middle + 1, last, "\"'");
    if (second == last)
        return false;
    operands[0] = trimmed(first, middle);
    operands[1] = trimmed(second + 1, last);
    return true;
}

static void append_operand(GString *test, struct slice operand)
{
    g_string_append_c(test, '"');
    append_on_one_line(test, operand);
    g_string_append_c(test, '"');
}

/* A comparison. That of an option is written as C would test it, so that it can be judged. */
static void write_comparison(GString *test, struct slice left, struct slice right, bool is_equal)
{
    bool is_swapped = !option_of_reference(left).length;
    struct slice option = option_of_reference(is_swapped ? right : left);
    struct slice value = is_swapped ? left : right;
    if (option.length && (!value.length || is_listed_word(value, "y m"))) {
        g_string_printf(test, "%s%s(%.*s)", is_equal == (value.length > 0) ? "" : "!",
                        !value.length        ? "IS_ENABLED"
                        : *value.data == 'y' ? "IS_BUILTIN"
                                             : "IS_MODULE",
                        (int)option.length, option.data);
        return;
    }
    append_operand(test, left);
    g_string_append(test, is_equal ? " == " : " != ");
    append_operand(test, right);
}

/* Records what follows a conditional's keyword, and returns it as an expression. */
static struct slice read_test(struct make_reader *reader, struct slice keyword, const char *end)
{
    struct slice text = trimmed(slice_end(keyword), end), operands[2];
    record_keyword(reader->analysis, keyword);
    g_string_truncate(reader->test, 0);
    if (is_listed_word(keyword, "ifdef ifndef")) {
        read_uses(reader, text.data, end, KIND_UNKNOWN);
        g_autofree char *value = g_strdup_printf("$(%.*s)", (int)text.length, text.data);
        write_comparison(reader->test, slice_of(value), slice_of(""),
                         is_listed_word(keyword, "ifndef"));
    } else {
        record_expanded(&reader->nesting, text.data, end, false);
        if (is_listed_word(keyword, "ifeq ifneq") && split_operands(text, operands))
            write_comparison(reader->test, operands[0], operands[1],
                             is_listed_word(keyword, "ifeq"));
        else if (keyword.length)
            append_operand(reader->test, text);
    }
    return slice_of_string(reader->test);
}

/* A directive's name, or an empty slice where a line only starts like one, as `include = x`. */
static struct slice keyword_at(const char *at, const char *end)
{
    at = skip_space(at, end);
    const char *after = skip_ascii_word(at + (at < end && *at == '-'), end);
    const char *next = skip_space(after, end);
    bool is_alone = next == end || ((next > after || *next == '(') && *next != '=' &&
                                    *next != ':' && (!strchr("+?!", *next) || next[1] != '='));
    return slice_between(at, is_alone ? after : at);
}

/* `if` is Automake's. */
static bool read_conditional(struct make_reader *reader, const char *at, const char *end)
{
    struct slice keyword = keyword_at(at, end);
    if (is_listed_word(keyword, "ifdef ifndef ifeq ifneq if")) {
        nesting_if(&reader->nesting, reader->line_end, read_test(reader, keyword, end));
    } else if (is_listed_word(keyword, "else")) {
        record_keyword(reader->analysis, keyword);
        nesting_else(&reader->nesting, reader->line, reader->line_end,
                     read_test(reader, keyword_at(slice_end(keyword), end), end));
    } else if (is_listed_word(keyword, "endif")) {
        record_keyword(reader->analysis, keyword);
        record_text(reader->analysis, slice_end(keyword), end);
        nesting_endif(&reader->nesting, reader->line);
    } else {
        return false;
    }
    return true;
}

static void read_define(struct make_reader *reader, struct slice keyword, const char *end)
{
    record_keyword(reader->analysis, keyword);
    struct slice word = word_at(slice_end(keyword), find_outside(slice_end(keyword), end, "=:+?!"));
    struct occurrence *name = word.length ? read_word(reader, word, ROLE_DEF, KIND_MACRO) : NULL;
    reader->macro = name ? region_begin(reader->analysis, keyword.data, name) : NONE;
    record_expanded(&reader->nesting, slice_end(word), end, false);
    reader->defines = 1;
}

static void read_statement(struct make_reader *reader, const char *start, const char *end)
{
    if (start == end || read_conditional(reader, start, end))
        return;
    end_rule(reader);
    const char *at = read_modifiers(reader, start, end);
    struct slice keyword = keyword_at(at, end);
    const char *separator = find_outside(at, end, ":=");
    const char *equals = separator + strspn(separator, ":");
    if (is_listed_word(keyword, "define")) {
        read_define(reader, keyword, end);
    } else if (is_listed_word(keyword, "include -include sinclude vpath load -load")) {
        record_keyword(reader->analysis, keyword);
        record_expanded(&reader->nesting, slice_end(keyword), end, false);
    } else if (equals < end && *equals == '=') {
        read_assignment(reader, at, equals, end);
    } else if (separator < end) {
        read_rule(reader, at, separator, end);
    } else if (at > start) {
        read_uses(reader, at, end, KIND_UNKNOWN);
    } else {
        record_expanded(&reader->nesting, at, end, false);
    }
}

static void read_defined_line(struct make_reader *reader, const char *start, const char *end)
{
    struct slice keyword = word_at(start, find_outside(start, end, "#"));
    if (*start != '\t')
        reader->defines +=
            (size_t)(is_listed_word(keyword, "define") - is_listed_word(keyword, "endef"));
    if (!reader->defines)
        record_keyword(reader->analysis, keyword);
    record_expanded(&reader->nesting, reader->defines ? start : slice_end(keyword), end, true);
    region_extend(reader->analysis, reader->macro, trim_end(start, end));
}

static void read_line(struct make_reader *reader)
{
    const char *start = reader->line, *end = reader->line_end;
    const char *first = skip_space(start, end);
    if (reader->defines) {
        read_defined_line(reader, start, end);
    } else if (*start == '\t' && reader->rule_end && first < end && *first != '#') {
        record_expanded(&reader->nesting, first, end, false);
        reader->rule_end = trim_end(start, end);
    } else {
        const char *comment = find_outside(first, end, "#");
        read_statement(reader, first, comment);
        if (comment < end)
            record_span(reader->analysis, comment, end, SPAN_COMMENT);
    }
}

void make_scan(struct analysis *analysis)
{
    g_autoptr(GString) test = g_string_new(NULL);
    struct make_reader reader = {{.analysis = analysis}, analysis, .macro = NONE, .test = test};
    const char *end = slice_end(analysis->text);
    for (reader.line = analysis->text.data + bom_length(analysis->text); reader.line < end;
         reader.line = MIN(skip_line_end(reader.line_end), end)) {
        reader.line_end = find_logical_line_end(analysis, reader.line);
        read_line(&reader);
    }
    end_rule(&reader);
    nesting_finish(&reader.nesting);
    vector_release(&reader.targets);
}
