/* The record that a designator belongs to:
 *
 *     struct driver all[] = { [0] = { .ops = { .open = f } } };
 *                                               ^ a member of the type of `ops` */
#include "resolve/c/rules.h"

#include "preproc/conditions.h"

static const struct type *without_arrays(const struct type *type)
{
    while (type->form == TYPE_POINTER)
        type = type->target;
    return type;
}

int initialiser_around(struct tokens **tokens, int at)
{
    int open = brace_before(tokens, at);
    if (open != LOST || !(*tokens)->outer)
        return open;
    at = (*tokens)->use_first;
    *tokens = (*tokens)->outer;
    return initialiser_around(tokens, at);
}

/* The type of what the braces around `at` initialise. */
static const struct type *type_around(struct tokens *tokens, int at)
{
    int open = initialiser_around(&tokens, at);
    return open == LOST ? &unknown_type : type_of_braces(tokens, open);
}

/* Whether the element at `element` is left out of the count for the one at `at`: it is never
 * compiled with that, or stands in for one that has been counted, in a later arm of the same #if.
 */
static bool is_in_other_arm(struct tokens *tokens, int first, int element, int at)
{
    struct source *source = tokens->macro ? NULL : file_source(tokens->resolver, tokens->file);
    uint32_t offset = token_at(tokens, element).offset;
    if (!source || source_is_unconditional(source, offset, token_at(tokens, at).offset))
        return false;
    if (source_arms_exclude(source, offset, token_at(tokens, at).offset))
        return true;
    for (int each = first; each < element && each >= first;
         each = end_of_item(tokens, each, false) + 1)
        if (source_arms_exclude(source, token_at(tokens, each).offset, offset) &&
            !source_arms_exclude(source, token_at(tokens, each).offset,
                                 token_at(tokens, at).offset))
            return true;
    return false;
}

/* How many elements come before the one at `at`, since the last designator or the opening brace. */
static bool count_elements(struct tokens *tokens, int at, unsigned *count, const char **designated)
{
    unsigned commas;
    int open = enclosing_bracket(tokens, at, &commas), first = open + 1;
    if (open == LOST) {
        if (!tokens->outer || !count_elements(tokens->outer, tokens->use_first, count, designated))
            return false;
        first = 0;
    }
    for (int each = first, end; each < at && each >= first; each = end + 1) {
        end = end_of_item(tokens, each, false);
        if (kind_at(tokens, each) == TOKEN_DOT) {
            *designated = token_at(tokens, each + 1).text;
            *count = 0;
        }
        *count += end < at && !is_in_other_arm(tokens, first, each, at);
    }
    return true;
}

struct declaration *member_by_position(struct tokens *tokens, int at, const struct type *record)
{
    unsigned count = 0;
    const char *designated = NULL;
    struct scope *body = record_body(tokens->resolver, record);
    if (!body || !count_elements(tokens, at, &count, &designated))
        return NULL;
    struct declarations members = record_members(tokens->resolver, body);
    FOREACH_DECLARATION (member, members) {
        designated = designated == member->name ? NULL : designated;
        if (member->kind == KIND_MEMBER && member->role == ROLE_DEF && !designated && count-- == 0)
            return member;
    }
    return NULL;
}

/* Of the parameter that the braces at `open` are passed to, as in f({.x = 1}). */
static const struct type *type_of_argument(struct tokens *tokens, int open)
{
    unsigned index;
    int name = enclosing_bracket(tokens, open, &index) - 1;
    if (kind_at(tokens, name) != TOKEN_NAME || !file_is_cxx(tokens->file))
        return &unknown_type;
    struct meaning callee = resolve_token(tokens, name, ALL_KINDS, true);
    if (!callee.found.count && callee.receiver && callee.receiver->form == TYPE_EXTERNAL)
        return library_parameter(tokens->resolver, callee.receiver, token_at(tokens, name).text);
    struct declaration *function = callee.found.count ? callee.found.items[0] : NULL;
    return function && function->kind == KIND_FUNCTION && callee.certainty == CERTAIN &&
                   index < declaration_signature(tokens->resolver, function)->count
               ? parameter_type(tokens->resolver, function, index)
               : &unknown_type;
}

static const struct type *read_type_of_braces(struct tokens *tokens, int open)
{
    /* The braces of `struct a b = MACRO(c);` are in the macro. */
    if (open == 0 && tokens->outer)
        return read_type_of_braces(tokens->outer, tokens->use_first);
    struct resolver *resolver = tokens->resolver;
    int before = open - 1;
    enum token_kind kind = kind_at(tokens, before);
    if (kind == TOKEN_CLOSE_PAREN &&
        starts_type(tokens, partner_of(tokens, before) + 1, before - 1))
        return read_type(tokens, partner_of(tokens, before) + 1, before - 1);
    if (kind == TOKEN_OPEN_PAREN ||
        (kind == TOKEN_COMMA && file_is_cxx(tokens->file) &&
         kind_at(tokens, enclosing_bracket(tokens, open, &(unsigned){0})) == TOKEN_OPEN_PAREN))
        return type_of_argument(tokens, open);
    /* { member: { ... } } and { .member{ ... } } */
    if ((kind == TOKEN_COLON && old_designated_record(tokens, before - 1)) ||
        (kind == TOKEN_NAME && kind_at(tokens, before - 1) == TOKEN_DOT))
        return type_ending_at(tokens, before - (kind == TOKEN_COLON));
    if (kind == TOKEN_OPEN_BRACE || kind == TOKEN_COMMA || kind == TOKEN_CLOSE_PAREN) {
        const struct type *outer = type_around(tokens, open);
        struct declaration *member =
            outer->form == TYPE_RECORD ? member_by_position(tokens, open, outer) : NULL;
        return outer->form == TYPE_POINTER || (outer->form == TYPE_EXTERNAL && outer->arguments)
                   ? type_of_elements(resolver, outer)
               : member ? declaration_type(resolver, member, NULL)
                        : &unknown_type;
    }
    if (text_at_is(tokens, before, "return")) {
        struct scope *scope = scope_at(resolver, tokens->file, tokens->offset);
        struct declaration *function =
            scope ? declaration_at(resolver, scope->file, scope->name, scope->name_offset) : NULL;
        const struct type *type =
            function ? declaration_type(resolver, function, NULL) : &unknown_type;
        return type->form == TYPE_FUNCTION ? type->target : &unknown_type;
    }

    /* What is declared, designated or assigned, before any sizes and attributes. */
    int last = before - (kind == TOKEN_ASSIGN), subscripts = 0;
    for (int passed = 0; passed < 8; passed++) {
        struct piece piece = token_at(tokens, last);
        enum token_kind previous = kind_at(tokens, last - 1);
        struct declaration *declared =
            piece.kind == TOKEN_NAME && !piece.origin
                ? declaration_at(resolver, piece.file, piece.text, piece.offset)
                : NULL;
        if (declared && declared->role != ROLE_REF)
            return declaration_type(resolver, declared, NULL);
        if (piece.kind == TOKEN_NAME && tokens->macro &&
            (previous == TOKEN_NAME || token_is_pointer(previous)) &&
            kind_at(tokens, last - 2) != TOKEN_END)
            return read_declared_type(tokens, last, KIND_VARIABLE);
        if (piece.kind == TOKEN_GREATER || (piece.kind == TOKEN_NAME && kind != TOKEN_ASSIGN))
            return read_type_name(tokens, last, TYPE_KINDS);
        if (piece.kind == TOKEN_NAME && previous != TOKEN_NAME && previous != TOKEN_CLOSE_BRACKET &&
            previous != TOKEN_CLOSE_PAREN)
            return type_ending_at(tokens, before - 1);
        if (piece.kind == TOKEN_OPEN_BRACE || piece.kind == TOKEN_COMMA) {
            const struct type *array = type_around(tokens, last + 1);
            while (subscripts-- > 0 && array->form == TYPE_POINTER)
                array = array->target;
            return array;
        }
        if (piece.kind == TOKEN_CLOSE_PAREN && kind == TOKEN_ASSIGN && passed == 0) {
            const struct type *made = type_declared_by_macro(tokens, partner_of(tokens, last) - 1);
            if (made->form != TYPE_UNKNOWN)
                return made;
        }
        subscripts += piece.kind == TOKEN_CLOSE_BRACKET;
        last = piece.kind == TOKEN_CLOSE_BRACKET ? partner_of(tokens, last) - 1
               : piece.kind == TOKEN_CLOSE_PAREN ? partner_of(tokens, last) - 2
                                                 : last - 1;
    }
    return &unknown_type;
}

const struct type *type_of_braces(struct tokens *tokens, int open)
{
    static const char question;
    struct resolver *resolver = tokens->resolver;
    struct piece brace = token_at(tokens, open);
    const struct type *unshared = NULL;
    const struct type **known = tokens->macro ? &unshared
                                              : resolver_memo(resolver, &question, brace.file, NULL,
                                                              brace.offset, sizeof(void *));
    if (!*known && resolver_enter(resolver)) {
        *known = read_type_of_braces(tokens, open);
        resolver_leave(resolver);
    }
    return *known ? *known : &unknown_type;
}

const struct type *designated_record(struct tokens *tokens, int dot)
{
    int before = dot - 1;
    while (kind_at(tokens, before) == TOKEN_CLOSE_BRACKET)
        before = partner_of(tokens, before) - 1;
    enum token_kind kind = kind_at(tokens, before);
    /* A macro that brings its own comma may stand on the line before. */
    bool follows_macro =
        before == dot - 1 && (kind == TOKEN_CLOSE_PAREN || kind == TOKEN_NAME) &&
        token_at(tokens, dot).starts_line && kind_at(tokens, dot + 2) == TOKEN_ASSIGN &&
        kind_at(tokens, kind == TOKEN_NAME ? before - 1 : partner_of(tokens, before) - 2) !=
            TOKEN_SEMICOLON;
    if (kind != TOKEN_OPEN_BRACE && kind != TOKEN_COMMA && kind != TOKEN_OPEN_PAREN &&
        kind != TOKEN_END && !follows_macro)
        return NULL;
    return without_arrays(type_around(tokens, dot));
}

const struct type *old_designated_record(struct tokens *tokens, int at)
{
    enum token_kind before = kind_at(tokens, at - 1);
    if (kind_at(tokens, at) != TOKEN_NAME || kind_at(tokens, at + 1) != TOKEN_COLON ||
        (before != TOKEN_OPEN_BRACE && before != TOKEN_COMMA) ||
        kind_at(tokens, enclosing_bracket(tokens, at, &(unsigned){0})) != TOKEN_OPEN_BRACE)
        return NULL;
    const struct type *record = without_arrays(type_around(tokens, at));
    return record->form == TYPE_RECORD ? record : NULL;
}
