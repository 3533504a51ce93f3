#include "query/text/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <time.h>

enum {
    STEP_LIMIT = 5000000,    /* for each place where a match may start */
    STARTS_PER_STRIDE = 256, /* how many places are tried between two looks at the clock */
    STACK_START = 32 << 10,
    STACK_LIMIT = 64 << 20,
};

struct regex {
    pcre2_code *code;
    bool needs_watching; /* it repeats something, so one search may be slow */
};

struct regex_matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack; /* NULL while the default, 32 KB, is enough */
    int64_t deadline;
    bool gave_up;
};

static uint32_t options_of(unsigned flags)
{
    return PCRE2_USE_OFFSET_LIMIT | (flags & REGEX_IGNORE_CASE ? PCRE2_CASELESS : 0) |
           (flags & REGEX_WHOLE ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0) |
           (flags & REGEX_AT_START ? PCRE2_ANCHORED : 0) |
           (flags & REGEX_BYTES
                ? 0
                : PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C);
}

struct regex *regex_new(const char *expression, unsigned flags, size_t *place, GError **error)
{
    int fault;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED,
                                     options_of(flags), &fault, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(fault, reason, sizeof reason);
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "bad regular expression: %s", reason);
        if (place)
            *place = offset;
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* where that fails, PCRE2 interprets */
    struct regex *regex = g_new(struct regex, 1);
    *regex = (struct regex){code, strpbrk(expression, "*+?{") != NULL};
    return regex;
}

void regex_free(struct regex *regex)
{
    if (regex)
        pcre2_code_free(regex->code);
    g_free(regex);
}

struct regex_matcher *regex_matcher_new(int64_t deadline)
{
    struct regex_matcher *matcher = g_new(struct regex_matcher, 1);
    *matcher = (struct regex_matcher){.data = pcre2_match_data_create(1, NULL),
                                      .context = pcre2_match_context_create(NULL),
                                      .deadline = deadline};
    pcre2_set_match_limit(matcher->context, STEP_LIMIT);
    pcre2_set_heap_limit(matcher->context, STACK_LIMIT >> 10);
    return matcher;
}

void regex_matcher_free(struct regex_matcher *matcher)
{
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    g_free(matcher);
}

/* Looks for a match that starts from `from` to `last`. */
static bool find_between(const struct regex *regex, struct regex_matcher *matcher,
                         struct slice subject, size_t from, size_t last)
{
    pcre2_set_offset_limit(matcher->context, last < subject.length ? last : PCRE2_UNSET);
    int result = pcre2_match(regex->code, (PCRE2_SPTR)subject.data, subject.length, from, 0,
                             matcher->data, matcher->context);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT && !matcher->stack &&
        (matcher->stack = pcre2_jit_stack_create(STACK_START, STACK_LIMIT, NULL))) {
        pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
        return find_between(regex, matcher, subject, from, last);
    }
    matcher->gave_up = result < 0 && result != PCRE2_ERROR_NOMATCH;
    return result >= 0;
}

static size_t end_of_stride(struct slice subject, size_t from)
{
    size_t end = MIN(from + STARTS_PER_STRIDE, subject.length);
    while (end < subject.length && (subject.data[end] & 0xc0) == 0x80)
        end++;
    return end;
}

/* Asked for every line, so the quick clock, which lags by a few milliseconds. */
static bool is_past(int64_t deadline)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000 > deadline;
}

bool regex_find(const struct regex *regex, struct regex_matcher *matcher, struct slice subject,
                size_t from, struct regex_match *match)
{
    bool is_watched = matcher->deadline && regex->needs_watching;
    do {
        matcher->gave_up |= is_watched && is_past(matcher->deadline);
        if (matcher->gave_up)
            return false;
        size_t last = is_watched ? end_of_stride(subject, from) : subject.length;
        if (find_between(regex, matcher, subject, from, last)) {
            const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(matcher->data);
            *match = (struct regex_match){offsets[0], offsets[1]};
            return true;
        }
        from = last;
    } while (from < subject.length);
    return false;
}

bool regex_matches(const struct regex *regex, struct regex_matcher *matcher, struct slice subject)
{
    struct regex_match match;
    if (!subject.data)
        return false;
    if (subject.length <= STARTS_PER_STRIDE)
        return regex_find(regex, matcher, subject, 0, &match);
    /* In one stride, since each would anchor the expression anew. */
    return !matcher->gave_up && find_between(regex, matcher, subject, 0, subject.length);
}

bool regex_gave_up(const struct regex_matcher *matcher)
{
    return matcher->gave_up;
}

void regex_append_literal(GString *expression, struct slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (g_ascii_ispunct(text.data[i]) && text.data[i] != '_')
            g_string_append_c(expression, '\\');
        g_string_append_c(expression, text.data[i]);
    }
}
