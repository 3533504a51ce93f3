#include "extract/c/uses.h"

#include "extract/c/angles.h"

enum { WRAPPERS_MAX = 16, QUALIFIER_MAX = 256, TEMPLATES_MAX = 32 };

/* A template's name, and where its arguments end. */
struct template_use {
    const struct token *name, *after;
};

struct marker {
    const struct token
        *attribute; /* the next name in a list of them, whose arguments make no call */
    struct analysis *analysis;
    bool is_cxx;
    struct template_use templates[TEMPLATES_MAX]; /* those whose arguments are open */
    size_t template_count;
};

static struct occurrence *open_occurrence(const struct marker *marker, const struct token *name)
{
    return name && name->kind == TOKEN_NAME && !(name->flags & TOKEN_SETTLED)
               ? token_occurrence(marker->analysis, name)
               : NULL;
}

/* Whether the parentheses that `close` ends are sure to hold a type. */
static bool closes_cast(const struct token *close)
{
    return close->kind == TOKEN_CLOSE_PAREN && group_open(close)[-1].kind != TOKEN_SIZEOF &&
           group_open(close)[-1].kind != TOKEN_NAME &&
           (close[-1].kind == TOKEN_STAR || token_starts_declaration(group_open(close)[1].kind));
}

static bool closes_control(const struct token *close)
{
    return close->kind == TOKEN_CLOSE_PAREN && token_starts_statement(group_open(close)[-1].kind) &&
           group_open(close)[-1].kind != TOKEN_RETURN;
}

static bool ends_operand(const struct token *token)
{
    switch (token->kind) {
    case TOKEN_NAME:
    case TOKEN_NUMBER:
    case TOKEN_STRING:
    case TOKEN_VALUE:
    case TOKEN_CLOSE_BRACKET:
    case TOKEN_STEP:
        return true;
    case TOKEN_CLOSE_PAREN:
        return !closes_cast(token) && !closes_control(token);
    default:
        return false;
    }
}

/* The last token of the first operand of `(p + i)`, or the last inside any other parentheses. */
static const struct token *last_inside(const struct token *close)
{
    for (const struct token *at = group_open(close) + 1; at < close; at = token_after(at))
        if (at->kind == TOKEN_SIGN && ends_operand(at - 1))
            return at - 1;
    return close - 1;
}

/* The name that a store ending at `last` is to, or NULL. */
static const struct token *target_before(const struct token *last)
{
    for (unsigned steps = 0; steps < WRAPPERS_MAX; steps++) {
        if (last->kind == TOKEN_CLOSE_BRACKET) {
            last = group_open(last) - 1;
        } else if (last->kind == TOKEN_STEP) {
            last--;
        } else if (last->kind != TOKEN_CLOSE_PAREN) {
            return last;
        } else {
            const struct token *before = group_open(last) - 1;
            if (before->kind == TOKEN_NAME || before->kind == TOKEN_ATTRIBUTE ||
                before->kind == TOKEN_ASM)
                return NULL;
            last = last_inside(last);
        }
    }
    return NULL;
}

/* The name that a prefix operator before `first` applies to, or NULL. */
static const struct token *target_after(const struct token *first)
{
    for (unsigned steps = 0; steps < WRAPPERS_MAX; steps++) {
        if (first->kind == TOKEN_STAR || first->kind == TOKEN_SCOPE) {
            first++;
            continue;
        }
        const struct token *target = NULL;
        if (first->kind == TOKEN_NAME)
            target = first;
        else if (first->kind != TOKEN_OPEN_PAREN && first->kind != TOKEN_VALUE)
            return NULL;
        const struct token *at = token_after(first);
        bool is_called = false;
        for (;; at = token_after(at)) {
            if (at->kind == TOKEN_OPEN_PAREN) {
                is_called = true;
            } else if ((token_selects_member(at->kind) || at->kind == TOKEN_SCOPE) &&
                       at[1].kind == TOKEN_NAME) {
                target = ++at;
                is_called = false;
            } else if (at->kind != TOKEN_OPEN_BRACKET) {
                break;
            }
        }
        if (target || is_called || first->kind == TOKEN_VALUE)
            return is_called ? NULL : target;
        first = closes_cast(group_close(first)) ? token_after(first) : first + 1;
    }
    return NULL;
}

static bool takes_address(const struct token *ampersand)
{
    const struct token *before = ampersand - 1;
    /* (word)&x is a cast; (a) & b is not. */
    if (before->kind == TOKEN_CLOSE_PAREN && before->link == 2 && token_touches_next(ampersand) &&
        group_open(before)[-1].kind != TOKEN_NAME && group_open(before)[-1].kind != TOKEN_SIZEOF)
        return true;
    return !ends_operand(before) && !token_starts_declaration(before->kind) &&
           (before->kind != TOKEN_GREATER || !token_touches_next(before - 1));
}

static void mark_target(const struct marker *marker, const struct token *name, unsigned access)
{
    struct occurrence *target = open_occurrence(marker, name);
    if (!target)
        return;
    /* It was taken for a plain read when it was passed; and in *(T *)&x = 1, & only casts. */
    if (target->access == ACCESS_READ || target->access == ACCESS_ADDRESS)
        target->access = 0;
    target->access |= access;
}

/* Whether a name that is not called stands where only a type, or no value, can. */
static bool is_no_value(const struct token *name, const struct token *next)
{
    enum token_kind before = name[-1].kind;
    if (token_is_tag(before) || before == TOKEN_NEW || before == TOKEN_TYPENAME ||
        before == TOKEN_QUALIFIER || before == TOKEN_GOTO || before == TOKEN_HASH ||
        (before == TOKEN_LESS && name[-2].kind == TOKEN_CAST))
        return true;
    if (next->kind == TOKEN_NAME || next->kind == TOKEN_SCOPE || next->kind == TOKEN_QUALIFIER ||
        next->kind == TOKEN_OPEN_BRACE || next->kind == TOKEN_HASH)
        return true;
    if (token_is_pointer(next->kind))
        return next[1].kind == TOKEN_CLOSE_PAREN || next[1].kind == TOKEN_COMMA ||
               (next[1].kind == TOKEN_STAR && next[2].kind == TOKEN_CLOSE_PAREN);
    if (before != TOKEN_OPEN_PAREN || next->kind != TOKEN_CLOSE_PAREN ||
        name[-2].kind == TOKEN_NAME || closes_control(next))
        return false;
    return name[-2].kind == TOKEN_SIZEOF || next[1].kind == TOKEN_NAME ||
           next[1].kind == TOKEN_NUMBER || token_opens(next[1].kind);
}

/* f(x), table[i](x), (*f)(x) and (p->f)(x); but (f)(x) may be a cast. */
static bool is_callee(const struct token *name, const struct token *next)
{
    if (next->kind == TOKEN_OPEN_BRACKET)
        next = token_after(next);
    if (next->kind != TOKEN_CLOSE_PAREN)
        return next->kind == TOKEN_OPEN_PAREN;
    const struct token *open = group_open(next);
    return next[1].kind == TOKEN_OPEN_PAREN && open[-1].kind != TOKEN_NAME &&
           !closes_control(next) &&
           (open[1].kind == TOKEN_STAR || token_selects_member(name[-1].kind));
}

void uses_add_member_term(struct analysis *analysis, const struct token *name)
{
    uint32_t word = token_occurrence(analysis, name)->word;
    if (word == NONE || (analysis->words.words.items[word].known & KNOWN_MEMBER_TERM))
        return;
    analysis->words.words.items[word].known |= KNOWN_MEMBER_TERM;
    struct slice text = word_table_text(&analysis->words, word);
    g_autofree char *term = g_strdup_printf(MEMBER_TERM_PREFIX "%.*s", (int)text.length, text.data);
    word = word_table_intern_copy(&analysis->words, slice_of(term));
    analysis->words.words.items[word].flags |= WORD_FEEDS_MACRO;
}

static void mark_name(struct marker *marker, const struct token *name)
{
    bool is_cxx = marker->is_cxx;
    bool is_template_argument = marker->template_count > 0;
    const struct token *after = is_cxx && name[1].kind == TOKEN_LESS
                                    ? angles_in_expression(marker->analysis, name + 1)
                                    : NULL;
    if (after && marker->template_count < TEMPLATES_MAX)
        marker->templates[marker->template_count++] = (struct template_use){name, after};
    const struct token *next = after ? after : name + 1;
    struct occurrence *use = open_occurrence(marker, name);
    if (!use)
        return;

    if (name == marker->attribute) {
        const struct token *end = next->kind == TOKEN_OPEN_PAREN ? token_after(next) : next;
        marker->attribute = end->kind == TOKEN_COMMA ? end + 1 : NULL;
        if (end != next)
            return;
    }
    bool is_called = is_callee(name, next);
    bool is_selected = token_selects_member(name[-1].kind);
    if (is_called)
        use->access = ACCESS_CALL;
    else if (!use->access && !after &&
             (is_selected || (!is_template_argument && !is_no_value(name, next))))
        use->access = ACCESS_READ;
    if (name[-1].kind == TOKEN_DOT &&
        (name[-2].kind == TOKEN_OPEN_BRACE || name[-2].kind == TOKEN_COMMA ||
         (name[-2].kind == TOKEN_CLOSE_BRACKET &&
          (group_open(name - 2)[-1].kind == TOKEN_OPEN_BRACE ||
           group_open(name - 2)[-1].kind == TOKEN_COMMA)) ||
         token_starts_line(name - 1)))
        uses_add_member_term(marker->analysis, name);
    /* After an arrow it may also be a return type. */
    if (is_selected && use->kind == KIND_UNKNOWN &&
        (!is_cxx || (!is_called && !after && next->kind != TOKEN_SCOPE)))
        use->kind = KIND_MEMBER;
}

/* Gives the name after `scope` the qualifier that ends with `owner`. */
static void qualify(const struct marker *marker, const struct token *owner,
                    const struct token *scope)
{
    struct occurrence *name =
        open_occurrence(marker, scope + (scope[1].kind == TOKEN_TEMPLATE ? 2 : 1));
    if (!name || owner->kind != TOKEN_NAME)
        return;
    struct word_table *words = &marker->analysis->words;
    const struct occurrence *outer = token_occurrence(marker->analysis, owner);
    name->qualifier = outer->word;
    if (outer->qualifier == NONE)
        return;
    struct slice first = word_table_text(words, outer->qualifier);
    struct slice last = word_table_text(words, outer->word);
    char joined[QUALIFIER_MAX];
    if (first.length + 2 + last.length > sizeof joined) {
        marker->analysis->limit = "a qualifier is too long; only its last parts are recorded";
        return;
    }
    memcpy(joined, first.data, first.length);
    memset(joined + first.length, ':', 2);
    memcpy(joined + first.length + 2, last.data, last.length);
    name->qualifier =
        word_table_intern_copy(words, (struct slice){joined, first.length + 2 + last.length});
}

static void mark_operator(const struct marker *marker, const struct token *token)
{
    const unsigned update = ACCESS_READ | ACCESS_WRITE;
    switch (token->kind) {
    case TOKEN_ASSIGN:
        mark_target(marker, target_before(token - 1), ACCESS_WRITE);
        break;
    case TOKEN_UPDATE:
        mark_target(marker, target_before(token - 1), update);
        break;
    case TOKEN_STEP:
        /* After a macro that heads a loop, it starts the next statement. */
        if (ends_operand(token - 1) && token[1].kind != TOKEN_NAME)
            mark_target(marker, target_before(token - 1), update);
        else
            mark_target(marker, target_after(token + 1), update);
        break;
    case TOKEN_AMPERSAND:
        if (takes_address(token))
            mark_target(marker, target_after(token + 1), ACCESS_ADDRESS);
        break;
    case TOKEN_SCOPE:
        /* `Type ::name` starts a new name. */
        if (token_touches_next(token - 1) || !token_touches_next(token) || token_starts_line(token))
            qualify(marker, token - 1, token);
        break;
    default:
        break;
    }
}

/* __attribute__((a, b(1))), __declspec(a(1)) and [[gnu::a(1)]]; but not alignas(f(1)). */
static void note_attributes(struct marker *marker, const struct token *token)
{
    if (token->kind == TOKEN_OPEN_BRACKET) {
        if (token[1].kind == TOKEN_OPEN_BRACKET && token[2].kind == TOKEN_NAME &&
            (token[3].kind == TOKEN_SCOPE || token[3].kind == TOKEN_OPEN_PAREN) && marker->is_cxx)
            marker->attribute = token + (token[3].kind == TOKEN_SCOPE ? 4 : 2);
    } else if (token[1].kind == TOKEN_OPEN_PAREN && token[2].kind == TOKEN_OPEN_PAREN) {
        marker->attribute = token + 3;
    } else if (token[1].kind == TOKEN_OPEN_PAREN &&
               slice_equal(token_text(marker->analysis, token), slice_of("__declspec"))) {
        marker->attribute = token + 2;
    }
}

void uses_mark(struct analysis *analysis, const token_vector *tokens)
{
    struct marker marker = {.analysis = analysis, .is_cxx = language_is_cxx(analysis->language)};
    const struct token *end = vector_last(tokens);
    for (const struct token *token = tokens->items + 1; token < end; token++) {
        while (G_UNLIKELY(marker.template_count) &&
               marker.templates[marker.template_count - 1].after <= token) {
            const struct template_use *use = &marker.templates[--marker.template_count];
            if (use->after->kind == TOKEN_SCOPE)
                qualify(&marker, use->name, use->after);
        }
        if (token->kind == TOKEN_NAME)
            mark_name(&marker, token);
        else if (token->kind >= TOKEN_SCOPE && token->kind <= TOKEN_AMPERSAND)
            mark_operator(&marker, token);
        else if (token->kind == TOKEN_ATTRIBUTE || token->kind == TOKEN_OPEN_BRACKET)
            note_attributes(&marker, token);
    }
}
