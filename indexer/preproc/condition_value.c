/* The preprocessor's arithmetic, with one more value: unknown. */
#include "facts/kconfig.h"
#include "facts/name.h"
#include "preproc/assumptions.h"

#include <errno.h>

enum { NESTING_MAX = 128 };

struct evaluation {
    const struct assumptions *assumptions;
    const char *at;
    unsigned depth;
    bool is_malformed;
};

static const struct number unknown = {0};

static struct number boolean(bool value)
{
    return (struct number){.bits = value, .is_known = true};
}

static bool take(struct evaluation *evaluation, const char *token)
{
    evaluation->at += strspn(evaluation->at, " \t");
    bool is_there = strncmp(evaluation->at, token, strlen(token)) == 0;
    evaluation->at += is_there ? strlen(token) : 0;
    return is_there;
}

static void expect(struct evaluation *evaluation, const char *token)
{
    evaluation->is_malformed |= !take(evaluation, token);
}

static struct slice take_word(struct evaluation *evaluation)
{
    take(evaluation, "");
    struct slice word = {evaluation->at, 0};
    while (is_name_byte(word.data[word.length]) || (word.length && word.data[word.length] == '\''))
        word.length++;
    evaluation->at += word.length;
    evaluation->is_malformed |= word.length == 0;
    return word;
}

static struct number integer_of(struct slice word)
{
    g_autoptr(GString) digits = g_string_new_len(word.data, (gssize)word.length);
    g_string_replace(digits, "'", "", 0);
    bool is_binary = g_ascii_strncasecmp(digits->str, "0b", 2) == 0;
    char *suffix;
    const char *start = digits->str + (is_binary ? 2 : 0);
    errno = 0;
    uint64_t bits = g_ascii_strtoull(start, &suffix, is_binary ? 2 : 0);
    if (errno || suffix == start)
        return unknown;
    return (struct number){bits, strpbrk(suffix, "uU") || bits > INT64_MAX,
                           suffix[strspn(suffix, "uUlL")] == 0};
}

static const struct assumption *assumed(const struct evaluation *evaluation, struct slice name)
{
    return evaluation->assumptions ? assumptions_of(evaluation->assumptions, name) : NULL;
}

static struct number apply(char code, struct number a, struct number b);

/* Whether a macro is defined as 1. A makefile's test of a number or a string is written alike, and
 * holds where C's does not, so that is unknown. */
static struct number is_set(const struct evaluation *evaluation, struct slice name,
                            const char *suffix)
{
    g_autofree char *whole = g_strdup_printf("%.*s%s", (int)name.length, name.data, suffix);
    const struct assumption *macro = assumed(evaluation, slice_of(whole));
    return macro && (!macro->is_defined || (macro->value.is_known && macro->value.bits == 1))
               ? boolean(macro->is_defined)
               : unknown;
}

/* The value of Kconfig's IS_ENABLED(option) or one of its like; of any other call, unknown. */
static struct number test_option(const struct evaluation *evaluation, struct slice test,
                                 struct slice option)
{
    struct number is_built_in = is_set(evaluation, option, "");
    struct number is_module = is_set(evaluation, option, OPTION_MODULE_SUFFIX);
    if (slice_equal(test, slice_of("IS_ENABLED")))
        return apply('o', is_built_in, is_module);
    if (slice_equal(test, slice_of("IS_REACHABLE")))
        return apply('o', is_built_in,
                     apply('a', is_module, is_set(evaluation, slice_of("MODULE"), "")));
    return slice_equal(test, slice_of("IS_BUILTIN"))  ? is_built_in
           : slice_equal(test, slice_of("IS_MODULE")) ? is_module
                                                      : unknown;
}

static struct number read_word(struct evaluation *evaluation)
{
    struct slice word = take_word(evaluation);
    if (word.length == 0 || g_ascii_isdigit(word.data[0]))
        return integer_of(word);
    bool has_parenthesis = take(evaluation, "(");
    if (slice_equal(word, slice_of("defined"))) {
        const struct assumption *macro = assumed(evaluation, take_word(evaluation));
        expect(evaluation, has_parenthesis ? ")" : "");
        return macro ? boolean(macro->is_defined) : unknown;
    }
    take(evaluation, "");
    struct slice option = option_at(
        (struct slice){evaluation->at, has_parenthesis ? strcspn(evaluation->at, "()") : 0});
    evaluation->at += option.length;
    if (option.length && take(evaluation, ")"))
        return test_option(evaluation, word, option);
    for (int depth = has_parenthesis; depth && *evaluation->at; evaluation->at++)
        depth += (*evaluation->at == '(') - (*evaluation->at == ')');
    const struct assumption *macro = has_parenthesis ? NULL : assumed(evaluation, word);
    return macro ? macro->value : unknown;
}

static struct number read_conditional(struct evaluation *evaluation);

static struct number read_operand(struct evaluation *evaluation)
{
    struct number value = unknown;
    if (++evaluation->depth > NESTING_MAX) {
        evaluation->is_malformed = true;
    } else if (take(evaluation, "(")) {
        value = read_conditional(evaluation);
        expect(evaluation, ")");
    } else if (*evaluation->at && strchr("!~-+", *evaluation->at)) {
        char sign = *evaluation->at++;
        value = read_operand(evaluation);
        value.is_unsigned &= sign != '!';
        value.bits = sign == '!'   ? !value.bits
                     : sign == '~' ? ~value.bits
                     : sign == '-' ? 0 - value.bits
                                   : value.bits;
    } else if (evaluation->at[0] == '\'' && g_ascii_isalnum(evaluation->at[1])) {
        value = (struct number){.bits = (uint64_t)evaluation->at[1], .is_known = true};
        evaluation->at += 2;
        expect(evaluation, "'");
    } else {
        value = read_word(evaluation);
    }
    evaluation->depth--;
    return value;
}

/* Longer spellings first. An operator is known by its code. */
static const struct operation {
    const char *spelling;
    char code;
    unsigned precedence;
} operations[] = {
    {"||", 'o', 1}, {"&&", 'a', 2}, {"==", '=', 6}, {"!=", '!', 6}, {"<=", 'l', 7}, {">=", 'g', 7},
    {"<<", 'L', 8}, {">>", 'R', 8}, {"|", '|', 3},  {"^", '^', 4},  {"&", '&', 5},  {"<", '<', 7},
    {">", '>', 7},  {"+", '+', 9},  {"-", '-', 9},  {"*", '*', 10}, {"/", '/', 10}, {"%", '%', 10},
};

static struct number divide(char code, struct number a, struct number b)
{
    struct number result = {.is_unsigned = a.is_unsigned || b.is_unsigned, .is_known = b.bits != 0};
    if (!result.is_known)
        return result;
    if (result.is_unsigned)
        result.bits = code == '/' ? a.bits / b.bits : a.bits % b.bits;
    else if (b.bits == UINT64_MAX) /* the least number over -1 would trap */
        result.bits = code == '/' ? 0 - a.bits : 0;
    else
        result.bits = (uint64_t)(code == '/' ? (int64_t)a.bits / (int64_t)b.bits
                                             : (int64_t)a.bits % (int64_t)b.bits);
    return result;
}

static struct number compute(char code, struct number a, struct number b)
{
    bool is_unsigned = a.is_unsigned || b.is_unsigned;
    bool is_less = is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
    bool is_equal = a.bits == b.bits;
    bool is_negative = !a.is_unsigned && (int64_t)a.bits < 0;
    switch (code) {
    case '=':
    case '!':
        return boolean(is_equal == (code == '='));
    case '<':
    case 'g':
        return boolean(is_less == (code == '<'));
    case 'l':
    case '>':
        return boolean((is_less || is_equal) == (code == 'l'));
    case 'L':
        return (struct number){a.bits << b.bits % 64, a.is_unsigned, b.bits < 64};
    case 'R':
        return (struct number){is_negative ? ~(~a.bits >> b.bits % 64) : a.bits >> b.bits % 64,
                               a.is_unsigned, b.bits < 64};
    case '|':
        return (struct number){a.bits | b.bits, is_unsigned, true};
    case '^':
        return (struct number){a.bits ^ b.bits, is_unsigned, true};
    case '&':
        return (struct number){a.bits & b.bits, is_unsigned, true};
    case '+':
        return (struct number){a.bits + b.bits, is_unsigned, true};
    case '-':
        return (struct number){a.bits - b.bits, is_unsigned, true};
    case '*':
        return (struct number){a.bits * b.bits, is_unsigned, true};
    default:
        return divide(code, a, b);
    }
}

static struct number apply(char code, struct number a, struct number b)
{
    if (code != 'o' && code != 'a')
        return a.is_known && b.is_known ? compute(code, a, b) : unknown;
    /* One true operand settles ||, and one false operand &&. */
    bool settling = code == 'o';
    if ((a.is_known && (a.bits != 0) == settling) || (b.is_known && (b.bits != 0) == settling))
        return boolean(settling);
    return a.is_known && b.is_known ? boolean(!settling) : unknown;
}

static struct number read_binary(struct evaluation *evaluation, unsigned precedence)
{
    struct number value = read_operand(evaluation);
    while (!evaluation->is_malformed) {
        const char *before = evaluation->at;
        const struct operation *operation = operations;
        const struct operation *end = operations + G_N_ELEMENTS(operations);
        while (operation < end && !take(evaluation, operation->spelling))
            operation++;
        if (operation == end || operation->precedence < precedence) {
            evaluation->at = before;
            break;
        }
        value = apply(operation->code, value, read_binary(evaluation, operation->precedence + 1));
    }
    return value;
}

static struct number read_conditional(struct evaluation *evaluation)
{
    struct number test = read_binary(evaluation, 1);
    if (!take(evaluation, "?"))
        return test;
    evaluation->is_malformed |= ++evaluation->depth > NESTING_MAX;
    struct number then = evaluation->is_malformed ? unknown : read_conditional(evaluation);
    expect(evaluation, ":");
    struct number otherwise = evaluation->is_malformed ? unknown : read_conditional(evaluation);
    evaluation->depth--;
    struct number value = test.bits ? then : otherwise;
    /* The arm that is not taken still decides whether the result has a sign. */
    value.is_unsigned = then.is_unsigned || otherwise.is_unsigned;
    value.is_known = test.is_known && then.is_known && otherwise.is_known;
    return value;
}

struct number condition_value(const struct assumptions *assumptions, const char *expression)
{
    struct evaluation evaluation = {.assumptions = assumptions, .at = expression};
    struct number value = read_conditional(&evaluation);
    take(&evaluation, "");
    return evaluation.is_malformed || *evaluation.at ? unknown : value;
}
