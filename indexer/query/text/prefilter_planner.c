/* Reads a regular expression for the strings that it needs.
 *
 * A piece of an expression is either one of a few strings, or else has a prefilter. Neighbours of
 * the first sort multiply out into longer strings, which is what makes trigrams. Syntax that is not
 * understood here makes the whole expression need nothing. */
#include "query/text/prefilter.h"
#include "query/text/regex.h"

enum { MAX_STRINGS = 16, MAX_CLASS_MEMBERS = 6, TRIGRAM_OVERLAP = 2 };

struct planner {
    const char *at;
    bool ignores_case; /* never turned off again, which only widens */
    bool is_lost;
};

/* Owns what it holds. Zero may match anything. */
struct regex_piece {
    GPtrArray *strings; /* all that it matches; or NULL, and then: */
    struct prefilter *prefilter;
};

static GPtrArray *strings_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

static void strings_take(GPtrArray *strings, char *string)
{
    if (g_ptr_array_find_with_equal_func(strings, string, g_str_equal, NULL))
        g_free(string);
    else
        g_ptr_array_add(strings, string);
}

static struct regex_piece empty_piece(void)
{
    struct regex_piece piece = {.strings = strings_new()};
    strings_take(piece.strings, g_strdup(""));
    return piece;
}

static struct prefilter *prefilter_of_strings(const GPtrArray *strings)
{
    struct prefilter *prefilter = prefilter_string(strings->pdata[0]);
    for (guint i = 1; i < strings->len; i++)
        prefilter = prefilter_join(PREFILTER_ANY, prefilter, prefilter_string(strings->pdata[i]));
    return prefilter;
}

/* Uses the piece up. */
static struct prefilter *prefilter_of_piece(struct regex_piece piece)
{
    g_autoptr(GPtrArray) strings = piece.strings;
    return strings ? prefilter_of_strings(strings) : piece.prefilter;
}

static struct regex_piece either(struct regex_piece left, struct regex_piece right)
{
    if (!left.strings || !right.strings || left.strings->len + right.strings->len > MAX_STRINGS)
        return (struct regex_piece){
            .prefilter =
                prefilter_join(PREFILTER_ANY, prefilter_of_piece(left), prefilter_of_piece(right))};
    for (guint i = 0; i < right.strings->len; i++)
        strings_take(left.strings, g_strdup(right.strings->pdata[i]));
    g_ptr_array_unref(right.strings);
    return left;
}

static struct regex_piece lose(struct planner *planner)
{
    planner->is_lost = true;
    planner->at += strlen(planner->at);
    return (struct regex_piece){0};
}

static bool skip(struct planner *planner, const char *text)
{
    bool is_there = g_str_has_prefix(planner->at, text);
    planner->at += is_there ? strlen(text) : 0;
    return is_there;
}

static void add_character(const struct planner *planner, GPtrArray *strings, gunichar character)
{
    if (planner->ignores_case)
        case_variants_add(strings, character);
    else
        g_ptr_array_add(strings, g_ucs4_to_utf8(&character, 1, NULL, NULL, NULL));
}

/* Reads a character, plain or escaped. 0 for an escape that stands for a class. */
static gunichar read_character(struct planner *planner)
{
    bool is_escaped = skip(planner, "\\");
    gunichar character = g_utf8_get_char(planner->at);
    if (character)
        planner->at = g_utf8_next_char(planner->at);
    if (!is_escaped || character >= 0x80 || !g_ascii_isalnum(character))
        return character;
    if (character == 't')
        return '\t';
    if (strchr("pPx", (int)character) && *planner->at == '{' && strchr(planner->at, '}'))
        planner->at = strchr(planner->at, '}') + 1;
    else if (character == 'x')
        planner->at += MIN(strspn(planner->at, "0123456789abcdefABCDEF"), 2);
    else if (!strchr("dDhHsSvVwWRXaefnr", (int)character))
        lose(planner);
    return 0;
}

/* Passes [:alpha:] and its like. */
static bool skip_named_class(struct planner *planner)
{
    if (!skip(planner, "[:"))
        return false;
    planner->at += strspn(planner->at, "^abcdefghijklmnopqrstuvwxyz");
    if (!skip(planner, ":]"))
        lose(planner);
    return true;
}

static struct regex_piece read_class(struct planner *planner)
{
    g_autoptr(GPtrArray) members = strings_new();
    bool is_listed = !skip(planner, "^");
    do {
        gunichar first = skip_named_class(planner) ? 0 : read_character(planner);
        gunichar last = first;
        if (planner->at[0] == '-' && planner->at[1] != ']' && skip(planner, "-"))
            last = read_character(planner);
        is_listed &= first && last >= first && members->len + last - first < MAX_CLASS_MEMBERS;
        for (gunichar each = first; is_listed && each <= last; each++)
            if ((is_listed = g_unichar_validate(each)))
                add_character(planner, members, each);
    } while (*planner->at && *planner->at != ']');
    if (!skip(planner, "]"))
        return lose(planner);
    return (struct regex_piece){.strings = is_listed ? g_steal_pointer(&members) : NULL};
}

static struct regex_piece read_alternatives(struct planner *planner);

static struct regex_piece read_group(struct planner *planner)
{
    bool is_lookaround =
        skip(planner, "?=") || skip(planner, "?!") || skip(planner, "?<=") || skip(planner, "?<!");
    if (!is_lookaround && !skip(planner, "?>") && skip(planner, "?")) {
        size_t length = strspn(planner->at, "imsU-");
        planner->ignores_case |= memchr(planner->at, 'i', length) != NULL;
        planner->at += length;
        if (*planner->at != ')' && !skip(planner, ":"))
            return lose(planner);
    } else if (*planner->at == '*') {
        return lose(planner);
    }
    struct regex_piece inside = read_alternatives(planner);
    if (!skip(planner, ")"))
        lose(planner);
    if (!is_lookaround)
        return inside;
    prefilter_free(prefilter_of_piece(inside));
    return empty_piece();
}

static struct regex_piece read_atom(struct planner *planner)
{
    if (g_str_has_prefix(planner->at, "[[:<:]]") || g_str_has_prefix(planner->at, "[[:>:]]"))
        return lose(planner);
    if (skip(planner, "("))
        return read_group(planner);
    if (skip(planner, "["))
        return read_class(planner);
    if (skip(planner, "^") || skip(planner, "$") || skip(planner, "\\b") || skip(planner, "\\B"))
        return empty_piece();
    gunichar character = skip(planner, ".") ? 0 : read_character(planner);
    if (!character)
        return (struct regex_piece){0};
    struct regex_piece piece = {.strings = strings_new()};
    add_character(planner, piece.strings, character);
    return piece;
}

enum repeat { ONCE, AT_MOST_ONCE, AT_LEAST_ONCE, ANY_NUMBER };

static enum repeat read_repeat(struct planner *planner)
{
    enum repeat repeat;
    const char *at = planner->at;
    size_t bounds = *at == '{' ? strspn(at + 1, "0123456789, \t") : 0;
    if (bounds && at[1 + bounds] == '}') {
        /* Releases of PCRE2 differ on whether {,2} and { 2} repeat. */
        const char *comma = memchr(at, ',', 1 + bounds);
        if (!g_ascii_isdigit(at[1]) || strcspn(at, " \t") <= bounds ||
            comma != memrchr(at, ',', 1 + bounds)) {
            lose(planner);
            return ONCE;
        }
        repeat = at[1] == '0' ? ANY_NUMBER : AT_LEAST_ONCE;
        planner->at += bounds + 2;
    } else if (*at && strchr("?+*", *at)) {
        repeat = *at == '?' ? AT_MOST_ONCE : *at == '+' ? AT_LEAST_ONCE : ANY_NUMBER;
        planner->at++;
    } else {
        return ONCE;
    }
    planner->at += *planner->at == '?' || *planner->at == '+';
    return repeat;
}

/* The pieces of one alternative, so far. */
struct sequence {
    GPtrArray *run; /* it ends with one of these */
    struct prefilter *prefilter;
    bool is_all_run;
};

/* Moves the run into the prefilter, and starts the next with its last `kept` bytes. */
static void end_run(struct sequence *sequence, size_t kept)
{
    g_autoptr(GPtrArray) run = sequence->run;
    sequence->prefilter =
        prefilter_join(PREFILTER_ALL, sequence->prefilter, prefilter_of_strings(run));
    sequence->is_all_run = false;
    sequence->run = strings_new();
    for (guint i = 0; i < run->len; i++) {
        const char *string = run->pdata[i];
        size_t length = strlen(string);
        strings_take(sequence->run, g_strdup(string + length - MIN(length, kept)));
    }
}

static void extend_run(struct sequence *sequence, const GPtrArray *endings)
{
    if (sequence->run->len * endings->len > MAX_STRINGS)
        end_run(sequence, TRIGRAM_OVERLAP);
    if (sequence->run->len * endings->len > MAX_STRINGS)
        end_run(sequence, 0);
    g_autoptr(GPtrArray) run = sequence->run;
    sequence->run = strings_new();
    for (guint i = 0; i < run->len; i++)
        for (guint j = 0; j < endings->len; j++)
            strings_take(sequence->run, g_strconcat(run->pdata[i], endings->pdata[j], NULL));
}

static void append_piece(struct sequence *sequence, struct regex_piece piece, enum repeat repeat)
{
    if (repeat == AT_MOST_ONCE)
        piece = either(piece, empty_piece());
    g_autoptr(GPtrArray) strings = piece.strings;
    if (repeat == ANY_NUMBER) {
        prefilter_free(piece.prefilter);
        end_run(sequence, 0);
    } else if (!strings) {
        end_run(sequence, 0);
        sequence->prefilter = prefilter_join(PREFILTER_ALL, sequence->prefilter, piece.prefilter);
    } else {
        extend_run(sequence, strings);
        if (repeat == AT_LEAST_ONCE) { /* ab+c holds both ab and bc */
            end_run(sequence, 0);
            extend_run(sequence, strings);
        }
    }
}

static struct regex_piece read_sequence(struct planner *planner)
{
    struct sequence sequence = {.run = empty_piece().strings, .is_all_run = true};
    while (*planner->at && *planner->at != '|' && *planner->at != ')') {
        struct regex_piece piece = read_atom(planner);
        append_piece(&sequence, piece, read_repeat(planner));
    }
    struct regex_piece run = {.strings = sequence.run};
    if (sequence.is_all_run)
        return run;
    return (struct regex_piece){
        .prefilter = prefilter_join(PREFILTER_ALL, sequence.prefilter, prefilter_of_piece(run))};
}

static struct regex_piece read_alternatives(struct planner *planner)
{
    struct regex_piece piece = read_sequence(planner);
    while (skip(planner, "|"))
        piece = either(piece, read_sequence(planner));
    return piece;
}

struct prefilter *prefilter_of_expression(const char *expression, bool ignores_case)
{
    struct planner planner = {.at = expression, .ignores_case = ignores_case};
    struct prefilter *prefilter = prefilter_of_piece(read_alternatives(&planner));
    if (planner.is_lost || *planner.at)
        g_clear_pointer(&prefilter, prefilter_free);
    return prefilter;
}
