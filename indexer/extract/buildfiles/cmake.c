/* CMake, a command at a time: its arguments are found first, since a later one may tell what the
 * first defines. */
#include "extract/buildfiles/buildfiles.h"
#include "extract/buildfiles/cmake_words.h"
#include "extract/buildfiles/nesting.h"
#include "extract/scan/record.h"

enum argument_form { ARGUMENT_BARE, ARGUMENT_QUOTED, ARGUMENT_BRACKETED, ARGUMENT_COMMENT };

struct argument {
    const char *start, *end;
    enum argument_form form;
};

/* A function, a macro or a foreach. */
struct cmake_block {
    enum kind kind;  /* of the name that it starts with */
    uint32_t region; /* or NONE */
    bool has_scope;
};

struct cmake_reader {
    struct nesting nesting;
    struct analysis *analysis;
    const char *end;
    GString *command; /* in lower case */
    GString *scratch;
    VECTOR(struct argument) arguments;
    VECTOR(struct cmake_block) blocks;
    size_t functions; /* among the blocks */
};

/* Past [=[ ... ]=], or NULL if none starts at `at`. */
static const char *bracket_end(const char *at, const char *end)
{
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[1 + level] != '[')
        return NULL;
    for (at += level + 2; (at = memchr(at, ']', (size_t)(end - at))); at++)
        if (strspn(at + 1, "=") == level && at[1 + level] == ']')
            return at + level + 2;
    return end;
}

static const char *comment_end(const struct cmake_reader *reader, const char *hash)
{
    const char *end = bracket_end(hash + 1, reader->end);
    return end ? end : find_line_end(reader->analysis, hash);
}

static const char *quoted_end(const char *at, const char *end)
{
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\' && at + 1 < end;
    return at + (at < end);
}

static struct argument argument_at(const struct cmake_reader *reader, const char *start)
{
    const char *end = reader->end, *at = bracket_end(start, end);
    if (at)
        return (struct argument){start, at, ARGUMENT_BRACKETED};
    if (*start == '#')
        return (struct argument){start, comment_end(reader, start), ARGUMENT_COMMENT};
    if (*start == '"')
        return (struct argument){start, quoted_end(start, end), ARGUMENT_QUOTED};
    for (at = start; at < end && !g_ascii_isspace(*at) && *at != '(' && *at != ')' && *at != '#';)
        at = *at == '"' ? quoted_end(at, end) : at + (*at == '\\' && at + 1 < end ? 2 : 1);
    return (struct argument){start, at, ARGUMENT_BARE};
}

/* Finds the arguments after the parenthesis at `open`, and returns the end of the command. */
static const char *find_arguments(struct cmake_reader *reader, const char *open)
{
    const char *at = open + 1;
    reader->arguments.count = 0;
    for (size_t depth = 1; depth && at < reader->end;) {
        if (g_ascii_isspace(*at) || *at == '(' || *at == ')') {
            depth += (size_t)((*at == '(') - (*at == ')'));
            at++;
        } else {
            *vector_push(&reader->arguments) = argument_at(reader, at);
            at = vector_last(&reader->arguments)->end;
        }
    }
    return at;
}

static const char *name_end(const char *at, const char *end)
{
    while (at < end && (is_ascii_letter(*at) || is_digit(*at) || (*at && strchr("-+.", *at))))
        at++;
    return at;
}

/* The names in ${NAME}, $ENV{NAME} and $CACHE{NAME}; the rest is a string. Of ${a_${b}}, only b is
 * written out. */
static void read_text(struct cmake_reader *reader, const struct argument *argument)
{
    const char *text = argument->start, *end = argument->end;
    for (const char *at = text; at < end; at++) {
        if (*at == '\\')
            at += at + 1 < end;
        else if (*at == '$') {
            struct slice prefix = ascii_word_at(at + 1, end);
            const char *open = is_listed_word(prefix, "ENV CACHE") ? slice_end(prefix) : at + 1;
            const char *close = open < end && *open == '{' ? name_end(open + 1, end) : end;
            if (close == end || *close != '}' || close == open + 1)
                continue;
            record_text(reader->analysis, text, at);
            record_keyword(reader->analysis, slice_between(at, open));
            record_name(reader->analysis, slice_between(open + 1, close), ROLE_REF, KIND_UNKNOWN)
                ->access = ACCESS_READ;
            at = close;
            text = close + 1;
        }
    }
    record_text(reader->analysis, text, end);
}

/* All of an argument, less any quotes, if that could be a name. Else an empty slice. */
static struct slice name_of(const struct argument *argument)
{
    bool is_quoted = argument->form == ARGUMENT_QUOTED;
    const char *start = argument->start + is_quoted, *end = MAX(start, argument->end - is_quoted);
    const char *at = name_end(start, end);
    while (end - at > 2 && at[0] == ':' && at[1] == ':')
        at = name_end(at + 2, end);
    return slice_between(start, at == end && *start != '-' ? end : start);
}

static bool is_number(struct slice word)
{
    return strspn(word.data, "0123456789") >= word.length;
}

/* A bare word may be a variable, a target or mere text. One with a dot is taken for a file. */
static void read_use(struct cmake_reader *reader, const struct argument *argument,
                     enum access access)
{
    struct slice name = name_of(argument);
    if (argument->form == ARGUMENT_COMMENT || argument->form == ARGUMENT_BRACKETED)
        record_span(reader->analysis, argument->start, argument->end,
                    argument->form == ARGUMENT_COMMENT ? SPAN_COMMENT : SPAN_STRING);
    else if (argument->form == ARGUMENT_QUOTED || !name.length || is_number(name) ||
             memchr(name.data, '.', name.length))
        read_text(reader, argument);
    else if (!(access & ACCESS_WRITE) && cmake_is_keyword(name))
        record_keyword(reader->analysis, name);
    else
        record_name(reader->analysis, name, ROLE_REF, KIND_UNKNOWN)->access = access;
}

static struct slice in_lower_case(GString *buffer, struct slice word)
{
    return slice_of_string(g_string_ascii_down(append_slice(g_string_truncate(buffer, 0), word)));
}

static bool is_callable(enum kind kind)
{
    return kind == KIND_FUNCTION || kind == KIND_MACRO;
}

/* Returns its region, or NONE if it has none. */
static uint32_t read_definition(struct cmake_reader *reader, const struct argument *argument,
                                enum kind kind, const char *command_start)
{
    struct slice name = name_of(argument);
    if (!name.length) {
        read_use(reader, argument, ACCESS_READ);
        return NONE;
    }

    const struct occurrence *defined = record_name_as(
        reader->analysis, name, is_callable(kind) ? in_lower_case(reader->scratch, name) : name,
        ROLE_DEF, kind);
    return BIT(kind) & LOCAL_KINDS ? NONE : region_begin(reader->analysis, command_start, defined);
}

static bool is_command(const struct cmake_reader *reader, const char *list)
{
    return is_listed_word(slice_of_string(reader->command), list);
}

static bool has_word(const struct cmake_reader *reader, const char *list)
{
    VECTOR_FOREACH (const struct argument, argument, &reader->arguments)
        if (is_listed_word(slice_between(argument->start, argument->end), list))
            return true;
    return false;
}

/* What the command defines with its first argument, or KIND_UNKNOWN. */
static enum kind defined_kind(const struct cmake_reader *reader)
{
    if (is_command(reader, "set"))
        return reader->functions && !has_word(reader, "CACHE PARENT_SCOPE") ? KIND_LOCAL
                                                                            : KIND_VARIABLE;
    return cmake_defined_kind(slice_of_string(reader->command));
}

/* How the command uses the name that is its argument `number`. */
static enum access access_of(const struct cmake_reader *reader, size_t number)
{
    if (number == 0 && is_command(reader, "unset"))
        return ACCESS_WRITE;
    if (number != 1 || !is_command(reader, "list string"))
        return ACCESS_READ;
    const struct argument *first = reader->arguments.items;
    return is_listed_word(slice_between(first->start, first->end),
                          "APPEND PREPEND INSERT FILTER POP_BACK POP_FRONT REMOVE_AT REMOVE_ITEM "
                          "REMOVE_DUPLICATES REVERSE SORT TRANSFORM")
               ? ACCESS_READ | ACCESS_WRITE
               : ACCESS_READ;
}

static void close_block(struct cmake_reader *reader, const char *end)
{
    const struct cmake_block *block = &reader->blocks.items[--reader->blocks.count];
    region_extend(reader->analysis, block->region, end);
    reader->functions -= block->kind == KIND_FUNCTION;
    if (block->has_scope)
        nesting_close_scope(&reader->nesting);
}

/* A loop in a function has no scope, since what it sets outlasts it. */
static void open_block(struct cmake_reader *reader, enum kind kind, const char *start)
{
    if (reader->blocks.count == NESTING_DEPTH_MAX) {
        reader->analysis->limit = "a block nested more than " G_STRINGIFY(
            NESTING_DEPTH_MAX) " deep ends the one around it";
        close_block(reader, start);
    }
    bool has_scope = is_callable(kind) || !reader->functions;
    *vector_push(&reader->blocks) = (struct cmake_block){kind, NONE, has_scope};
    reader->functions += kind == KIND_FUNCTION;
    if (has_scope)
        nesting_open_scope(&reader->nesting);
}

static void read_arguments(struct cmake_reader *reader, const char *start, const char *end)
{
    enum kind kind = defined_kind(reader);
    if (is_callable(kind) || is_command(reader, "foreach"))
        open_block(reader, kind, start);
    size_t number = 0;
    VECTOR_FOREACH (const struct argument, argument, &reader->arguments) {
        if (argument->form == ARGUMENT_COMMENT) {
            read_use(reader, argument, 0);
            continue;
        }
        if (number == 0 && kind) {
            uint32_t region = read_definition(reader, argument, kind, start);
            region_extend(reader->analysis, region, end);
            if (is_callable(kind))
                vector_last(&reader->blocks)->region = region;
        } else if (is_callable(kind)) {
            read_definition(reader, argument, KIND_ARGUMENT, start);
        } else {
            read_use(reader, argument, access_of(reader, number));
        }
        number++;
    }
}

/* The arguments of if(), with single blanks and their own parentheses. */
static struct slice test_of(struct cmake_reader *reader, const char *open, const char *end)
{
    GString *test = g_string_truncate(reader->scratch, 0);
    const struct argument *next = reader->arguments.items;
    for (const char *at = open + 1; at < end - 1;) {
        bool is_argument =
            reader->arguments.count && next <= vector_last(&reader->arguments) && next->start == at;
        if (is_argument && next->form != ARGUMENT_COMMENT)
            append_slice(test, slice_between(at, next->end));
        else if (!is_argument && !g_ascii_isspace(*at))
            g_string_append_c(test, *at);
        else if (test->len && test->str[test->len - 1] != ' ')
            g_string_append_c(test, ' ');
        at = is_argument ? next++->end : at + 1;
    }
    return slice_between(test->str, trim_end(test->str, test->str + test->len));
}

static const char *read_command(struct cmake_reader *reader, struct slice word, const char *open)
{
    struct slice command = in_lower_case(reader->command, word);
    if (cmake_is_built_in(command))
        record_keyword(reader->analysis, word);
    else
        record_name_as(reader->analysis, word, command, ROLE_REF, KIND_UNKNOWN)->access =
            ACCESS_CALL;
    const char *end = find_arguments(reader, open);
    if (is_command(reader, "endif else endfunction endmacro endforeach endwhile")) {
        /* Old scripts repeat the opening command's arguments, which mean nothing here. */
        record_text(reader->analysis, open + 1, end - (end > open + 1 && end[-1] == ')'));
    } else {
        read_arguments(reader, word.data, end);
    }
    if (is_command(reader, "if"))
        nesting_if(&reader->nesting, end, test_of(reader, open, end));
    else if (is_command(reader, "elseif"))
        nesting_else(&reader->nesting, word.data, end, test_of(reader, open, end));
    else if (is_command(reader, "else"))
        nesting_else(&reader->nesting, word.data, end, slice_of(""));
    else if (is_command(reader, "endif"))
        nesting_endif(&reader->nesting, word.data);
    else if (reader->blocks.count && is_command(reader, "endfunction endmacro endforeach"))
        close_block(reader, end);
    return end;
}

void cmake_scan(struct analysis *analysis)
{
    g_autoptr(GString) command = g_string_new(NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    const char *end = slice_end(analysis->text);
    struct cmake_reader reader = {
        {.analysis = analysis}, analysis, end, .command = command, .scratch = scratch};
    for (const char *at = analysis->text.data + bom_length(analysis->text); at < end;) {
        struct slice word = slice_between(at, skip_word(at, end));
        const char *next = at + word.length;
        const char *open = word.length ? skip_blanks(next) : next;
        if (*at == '#') {
            at = record_span(analysis, at, comment_end(&reader, at), SPAN_COMMENT);
        } else if (word.length && *open == '(') {
            at = read_command(&reader, word, open);
        } else {
            record_keyword(analysis, word);
            at = MAX(next, at + 1);
        }
    }
    while (reader.blocks.count)
        close_block(&reader, end);
    nesting_finish(&reader.nesting);
    vector_release(&reader.arguments);
    vector_release(&reader.blocks);
}
