/* Single steps on the way of a function's address: from a name onwards, and back from a pointer.
 * There is one rule, in c/flows.c. To go back is to find the names that could be meant, and to keep
 * those that it leads forward to the pointer. */
#include "resolve/macros/name_fragments.h"
#include "resolve/meaning.h"

enum { VARIANTS_TRIED = 2, WINDOW_TOKENS = 1000 };

static bool can_be_read(struct source *source)
{
    return source_snapshot(source) && language_is_c_family(source_language(source));
}

/* A local is qualified by its function. */
static struct symbol holder_symbol(struct resolver *resolver, struct declaration *holder)
{
    struct declarations definitions = definitions_of(resolver, holder);
    holder = definitions.count ? definitions.items[0] : holder;
    struct symbol symbol = symbol_of(resolver, holder);
    if (holder->is_local)
        symbol.qualified_name = resolver_join(
            resolver, scope_name(resolver, scope_at(resolver, holder->file, holder->offset)),
            holder->name);
    return symbol;
}

static void add_flows(struct tokens *tokens, int at, bool is_result, flow_vector *flows)
{
    value_flow_vector steps = {0};
    follow_value(tokens, at, is_result, &steps);
    VECTOR_FOREACH (const struct value_flow, step, &steps)
        *vector_push(flows) =
            (struct flow){step->step,
                          step->to ? holder_symbol(tokens->resolver, step->to)
                                   : (struct symbol){step->outside, step->outside, .path = NULL},
                          tokens->offset, step->is_unsure};
    vector_release(&steps);
}

void resolve_flows(struct source *source, const struct hit *hit, bool is_result, flow_vector *flows)
{
    flows->count = 0;
    if (!can_be_read(source) || hit->role != ROLE_REF)
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct tokens *tokens = tokens_at(resolver, resolver->origin, hit->offset);
    if (!tokens->is_directive || source_macro_at(source, hit->offset).name.data)
        add_flows(tokens, 0, is_result, flows);
    question_end(resolver, source, source_late_error(source));
}

bool resolve_is_called(struct source *source, const struct hit *hit, bool is_result)
{
    if (!can_be_read(source) || hit->role != ROLE_REF)
        return false;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    bool is_called =
        value_is_called(tokens_at(resolver, resolver->origin, hit->offset), 0, is_result);
    question_end(resolver, source, source_late_error(source));
    return is_called;
}

bool resolve_may_be_function(struct source *source, const struct hit *hit, bool or_holder)
{
    bool is_data =
        hit->binding != NONE || (hit->kind == KIND_MEMBER && source_language(source) == LANGUAGE_C);
    if (!can_be_read(source) || (is_data && !or_holder))
        return false;
    if (hit->entity && hit->kind == KIND_FUNCTION)
        return true;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct meaning meaning = meaning_of_hit(resolver, hit);
    bool may_be = !meaning.found.count && meaning.certainty == CERTAIN && !is_data;
    FOREACH_DECLARATION(each, meaning.found)
    may_be |=
        each->kind == KIND_FUNCTION || (or_holder && declaration_may_hold_function(resolver, each));
    question_end(resolver, source, source_late_error(source));
    return may_be;
}

/* Whether some name between the parenthesis at `open` and its partner is a part of `name`. */
static bool is_given_part(struct tokens *tokens, int open, const char *name)
{
    for (int at = open + 1, close = partner_of(tokens, open); at < close; at++)
        if (kind_at(tokens, at) == TOKEN_NAME && strstr(name, token_at(tokens, at).text))
            return true;
    return false;
}

/* Adds the flows of `name` wherever the use of a macro at `at` makes it. */
static void add_pasted(struct tokens *tokens, int at, const char *name, flow_vector *flows)
{
    if (kind_at(tokens, at) != TOKEN_NAME || kind_at(tokens, at + 1) != TOKEN_OPEN_PAREN ||
        !is_given_part(tokens, at + 1, name) || !resolver_enter(tokens->resolver))
        return;
    struct declarations macros = macros_named(tokens, at);
    for (size_t i = 0; i < MIN(macros.count, VARIANTS_TRIED); i++) {
        struct tokens *expansion = expand_macro(tokens, at, macros.items[i], &(int){0});
        for (int each = 0; expansion && each < (int)expansion->after.count; each++) {
            if (token_at(expansion, each).text != name)
                add_pasted(expansion, each, name, flows);
            else if (kind_declared_at(expansion, each, KIND_VARIABLE) != KIND_FUNCTION)
                add_flows(expansion, each, false, flows);
        }
    }
    resolver_leave(tokens->resolver);
}

void resolve_pasted_flows(struct source *source, const struct hit *function, flow_vector *flows)
{
    flows->count = 0;
    if (!can_be_read(source))
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    const char *name = resolver_intern(resolver, function->name);
    g_autoptr(fragment_vector) fragments = fragments_of(name);
    VECTOR_FOREACH (const struct fragment, fragment, fragments) {
        const char *part = resolver_intern(resolver, slice_of(fragment->text));
        const struct file_name *known =
            part == name ? NULL : file_name(resolver, resolver->origin, part);
        for (size_t i = 0; known && i < known->count; i++) {
            if (!known->hits[i].feeds_macro || known->hits[i].binding != NONE ||
                source_macro_at(source, known->hits[i].offset).name.data)
                continue;
            resolver_restart(resolver);
            struct tokens *tokens = tokens_at(resolver, resolver->origin, known->hits[i].offset);
            add_pasted(tokens, enclosing_bracket(tokens, 0, &(unsigned){0}) - 1, name, flows);
        }
    }
    question_end(resolver, source, source_late_error(source));
}

void resolve_holders(struct source *source, const struct hit *hit, symbol_vector *holders,
                     bool *is_unsure)
{
    holders->count = 0;
    *is_unsure = false;
    if (!can_be_read(source))
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct tokens *tokens = tokens_at(resolver, resolver->origin, hit->offset);
    struct declarations found = {0};
    if (hit->role != ROLE_REF)
        found = meaning_of_hit(resolver, hit).found;
    else if (!is_member_initialiser(tokens, 0))
        found = holders_named(tokens, 0, is_unsure);
    FOREACH_DECLARATION(each, found)
    {
        struct symbol symbol = holder_symbol(resolver, each);
        /* An object that is called is no pointer, and a macro's parameter may be anything. */
        bool is_left_out = !declaration_may_hold_function(resolver, each) ||
                           (tokens->is_directive && each->kind == KIND_ARGUMENT);
        VECTOR_FOREACH (const struct symbol, earlier, holders)
            is_left_out |= earlier->id == symbol.id;
        if (!is_left_out)
            *vector_push(holders) = symbol;
    }
    question_end(resolver, source, source_late_error(source));
}

struct inflow_search {
    struct resolver *resolver;
    uint64_t holder;
    enum inflow_kind reason; /* that the name at hand was looked up for */
    inflow_vector *inflows;
    flow_vector flows;
};

static void add_inflow(struct inflow_search *search, enum inflow_kind kind, struct symbol symbol)
{
    *vector_push(search->inflows) = (struct inflow){kind, symbol, .table = NULL};
}

/* Adds what the name at `at` stands for, given that its value goes to the holder. */
static void add_origins(struct inflow_search *search, struct tokens *tokens, int at, bool is_result,
                        bool is_unsure)
{
    struct resolver *resolver = search->resolver;
    struct meaning meaning = resolve_token(tokens, at, ALL_KINDS, false);
    size_t first = search->inflows->count;
    is_unsure |= meaning.certainty != CERTAIN;
    struct declarations functions = meaning.found;
    KEEP_DECLARATIONS(resolver, each, functions, each->kind == KIND_FUNCTION);
    functions = origins_of(resolver, functions);
    FOREACH_DECLARATION(each, functions)
    add_inflow(search, is_result ? INFLOW_HOLDER : INFLOW_FUNCTION, symbol_of(resolver, each));
    struct declarations holders = functions.count || is_result
                                      ? (struct declarations){0}
                                      : holders_named(tokens, at, &(bool){0});
    FOREACH_DECLARATION(each, holders)
    if (declaration_may_hold_function(resolver, each))
        add_inflow(search, INFLOW_HOLDER, holder_symbol(resolver, each));

    const char *name = token_at(tokens, at).text;
    bool is_constant = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == strlen(name);
    if (!meaning.found.count && meaning.certainty == CERTAIN && !is_result && !is_constant &&
        !meaning.receiver && strcmp(name, "nullptr") != 0)
        add_inflow(search, INFLOW_FUNCTION, (struct symbol){name, name, .kind = KIND_FUNCTION});
    struct declaration *table =
        search->inflows->count > first
            ? variable_initialised_at(resolver, tokens->file, tokens->offset)
            : NULL;
    table = table && holder_symbol(resolver, table).id == search->holder &&
                    !brace_around(resolver, tokens->file, tokens->offset)
                ? NULL
                : table;
    for (size_t i = first; i < search->inflows->count; i++) {
        search->inflows->items[i].table =
            table ? declaration_qualified_name(resolver, table) : NULL;
        search->inflows->items[i].offset = tokens->offset;
        search->inflows->items[i].is_unsure = is_unsure;
    }
}

static void add_if_it_flows_in(struct inflow_search *search, struct tokens *tokens, int at)
{
    enum token_kind after = kind_at(tokens, at + 1);
    bool is_result = after == TOKEN_OPEN_PAREN;
    if (after == TOKEN_ASSIGN || after == TOKEN_NAME || token_selects_member(after))
        return;
    search->flows.count = 0;
    add_flows(tokens, at, is_result, &search->flows);
    VECTOR_FOREACH (const struct flow, flow, &search->flows) {
        if (flow->to.path && flow->to.id == search->holder) {
            add_origins(search, tokens, at, is_result, flow->is_unsure);
            return;
        }
    }
}

/* Whether the item that starts at `at` is `.member = value`, which is found as a use of that
 * member. Braces, and in an outer struct a macro, may fill a struct by position. */
static bool is_designated(const struct inflow_search *search, struct tokens *tokens, int at)
{
    return kind_at(tokens, at) == TOKEN_DOT && kind_at(tokens, at + 2) == TOKEN_ASSIGN &&
           kind_at(tokens, at + 3) != TOKEN_OPEN_BRACE &&
           (search->reason == INFLOW_INITIALISERS || kind_at(tokens, at + 4) != TOKEN_OPEN_PAREN);
}

/* Whether the token at `at` starts a whole item, or a call. Looking a name up as a macro is costly.
 */
static bool may_be_value(struct tokens *tokens, int at)
{
    enum token_kind after = kind_at(tokens, at + 1);
    return kind_at(tokens, at) == TOKEN_NAME && !token_is_tag(kind_at(tokens, at - 1)) &&
           !token_selects_member(after) && after != TOKEN_ASSIGN && after != TOKEN_STAR &&
           (after != TOKEN_NAME || token_at(tokens, at + 1).starts_line);
}

/* A macro may define the functions of a table along with it. */
static bool starts_function(struct tokens *tokens, int at)
{
    int body = kind_declared_at(tokens, at, KIND_VARIABLE) == KIND_FUNCTION
                   ? partner_of(tokens, at + 1) + 1
                   : LOST;
    return kind_at(tokens, body) == TOKEN_OPEN_BRACE && partner_of(tokens, body) > body;
}

/* Tries the name at `at`, or the names of its expansion. Gives the last token that it covers. */
static int try_name(struct inflow_search *search, struct tokens *tokens, int at)
{
    bool is_type =
        search->reason == INFLOW_INITIALISERS || search->reason == INFLOW_OUTER_INITIALISERS;
    if (is_type && is_designated(search, tokens, at))
        return MAX(at, end_of_item(tokens, at, false));
    if (!may_be_value(tokens, at) || !resolver_enter(tokens->resolver))
        return at;
    struct declarations macros = token_selects_member(kind_at(tokens, at - 1))
                                     ? (struct declarations){0}
                                     : macros_named(tokens, at);
    int end = at;
    for (size_t i = 0; i < MIN(macros.count, VARIANTS_TRIED); i++) {
        int last;
        struct tokens *expansion = expand_macro(tokens, at, macros.items[i], &last);
        end = expansion ? last : end;
        for (int each = 0; expansion && each < (int)expansion->after.count; each++)
            each = starts_function(expansion, each)
                       ? partner_of(expansion, partner_of(expansion, each + 1) + 1)
                       : try_name(search, expansion, each);
    }
    if (end == at)
        add_if_it_flows_in(search, tokens, at);
    resolver_leave(tokens->resolver);
    return end;
}

/* Tries each name from `start` up to `end`. A table may be longer than a window of tokens. */
static void try_names(struct inflow_search *search, uint32_t start, uint32_t end)
{
    struct resolver *resolver = search->resolver;
    size_t windows_before = resolver->windows_used;
    while (start < end) {
        resolver->windows_used = windows_before;
        struct tokens *tokens = tokens_at(resolver, resolver->origin, start);
        int at = 0;
        for (; at < WINDOW_TOKENS; at++) {
            if (kind_at(tokens, at) == TOKEN_END || token_at(tokens, at).offset >= end)
                return;
            resolver_restart(resolver);
            resolver->windows_used = windows_before + 1;
            tokens->offset = token_at(tokens, at).offset;
            at = try_name(search, tokens, at);
        }
        start = kind_at(tokens, at) == TOKEN_END ? end : token_at(tokens, at).offset;
    }
}

/* The index of the token that ends the declarator, assignment or call which starts at index 0, or
 * of the brace that opens its initialiser. A type's declarators go on past commas. */
static int end_of_value(struct tokens *tokens, bool passes_commas)
{
    for (int at = 0, next;; at = next) {
        enum token_kind kind = kind_at(tokens, at);
        next = token_past(tokens, at, false);
        if (kind == TOKEN_END || kind == TOKEN_SEMICOLON || kind == TOKEN_OPEN_BRACE ||
            kind == TOKEN_CLOSE_BRACE || (kind == TOKEN_COMMA && !passes_commas) ||
            (kind == TOKEN_CLOSE_PAREN && !strchr("({[=)", *token_at(tokens, next).text)))
            return at;
    }
}

static bool opens_initialiser(struct tokens *tokens, int open)
{
    enum token_kind before = kind_at(tokens, open - 1);
    return kind_at(tokens, open) == TOKEN_OPEN_BRACE &&
           (before == TOKEN_CLOSE_PAREN
                ? kind_at(tokens, partner_of(tokens, open - 1) - 1) != TOKEN_NAME &&
                      !token_starts_statement(kind_at(tokens, partner_of(tokens, open - 1) - 1))
                : before == TOKEN_ASSIGN ||
                      (before == TOKEN_NAME && !token_is_tag(kind_at(tokens, open - 2))));
}

/* A typedef of a struct, and a struct that holds one, have initialisers that fill it too. */
static void add_other_types(struct inflow_search *search, struct tokens *tokens, int first, int end)
{
    struct resolver *resolver = search->resolver;
    for (int at = first; at < end && at >= first; at = token_past(tokens, at, false)) {
        struct piece name = token_at(tokens, at);
        struct declaration *declared =
            name.kind == TOKEN_NAME && !token_is_pointer(kind_at(tokens, at - 1))
                ? declaration_at(resolver, name.file, name.text, name.offset)
                : NULL;
        if (declared && declared->kind == KIND_TYPEDEF)
            add_inflow(search, INFLOW_INITIALISERS, (struct symbol){.name = declared->name});
        else if (declared && declared->kind == KIND_MEMBER && declared->scope &&
                 *declared->scope->name && search->reason == INFLOW_INITIALISERS)
            add_inflow(search, INFLOW_OUTER_INITIALISERS,
                       (struct symbol){.name = declared->scope->name});
    }
}

/* Looks at what follows the token at `offset`. */
static void try_after(struct inflow_search *search, uint32_t offset, bool is_type)
{
    struct resolver *resolver = search->resolver;
    struct tokens *tokens = tokens_at(resolver, resolver->origin, offset);
    bool follows_body = kind_at(tokens, 0) == TOKEN_CLOSE_BRACE;
    if (follows_body && kind_at(tokens, 1) != TOKEN_END)
        tokens = tokens_at(resolver, resolver->origin, token_at(tokens, 1).offset);
    int end = end_of_value(tokens, is_type);
    bool has_braces = opens_initialiser(tokens, end), is_assigned = has_braces;
    /* As in `struct a b = MACRO(f);` */
    for (int at = 0; at < end; at++)
        is_assigned |= kind_at(tokens, at) == TOKEN_ASSIGN &&
                       kind_at(tokens, at + 2) == TOKEN_OPEN_PAREN &&
                       !source_function_at(resolver->origin->source, offset).name.data;
    if (is_type && !tokens->is_directive)
        add_other_types(search, tokens, !follows_body, end);
    if (is_type && !is_assigned)
        return;
    struct extent macro = source_macro_at(resolver->origin->source, offset);
    struct declaration *around =
        macro.name.data ? declaration_at(resolver, resolver->origin,
                                         resolver_intern(resolver, macro.name), macro.name_offset)
                        : NULL;
    if (around)
        add_inflow(search, INFLOW_USES, symbol_of(resolver, around));
    if (tokens->is_directive)
        return;
    const struct brace *brace =
        has_braces ? brace_around(resolver, resolver->origin, token_at(tokens, end).offset + 1)
                   : NULL;
    try_names(search, tokens->offset,
              brace                               ? brace->close
              : kind_at(tokens, end) == TOKEN_END ? NONE
                                                  : token_at(tokens, end).offset);
}

/* Where else the holder that is defined here gets a value, without being named. */
static void try_definition(struct inflow_search *search, struct declaration *holder)
{
    struct resolver *resolver = search->resolver;
    struct scope *scope = scope_at(resolver, holder->file, holder->offset);
    struct declaration *function =
        holder->kind == KIND_ARGUMENT && scope
            ? declaration_at(resolver, scope->file, scope->name, scope->name_offset)
            : NULL;
    /* An override also gets what is passed to the methods that it overrides. */
    struct declarations functions = declarations_of_one(resolver, function);
    for (size_t i = 0; i < functions.count; i++) {
        add_inflow(search, INFLOW_USES, symbol_of(resolver, functions.items[i]));
        functions =
            declarations_unite(resolver, functions, overridden_by(resolver, functions.items[i]));
    }
    if (holder->kind == KIND_FUNCTION && holder->body)
        try_names(search, holder->offset, holder->body->end);
    if (holder->kind != KIND_MEMBER)
        return;
    if (scope_is_record(scope) && *scope->name)
        add_inflow(search, INFLOW_INITIALISERS, (struct symbol){.name = scope->name});
    /* static const struct { ... } table[] = { ... }; */
    const struct brace *body = brace_around(resolver, holder->file, holder->offset);
    search->reason = INFLOW_INITIALISERS;
    if (body && body->close != NONE)
        try_after(search, body->close, true);
}

void resolve_inflows(struct source *source, const struct hit *hit, uint64_t holder,
                     enum inflow_kind reason, inflow_vector *inflows)
{
    inflows->count = 0;
    bool is_type = reason == INFLOW_INITIALISERS || reason == INFLOW_OUTER_INITIALISERS;
    if (!can_be_read(source) || (reason != INFLOW_HOLDER && hit->role != ROLE_REF))
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct inflow_search search = {resolver, holder, reason, inflows, {0}};
    struct declarations own =
        hit->role == ROLE_DEF ? meaning_of_hit(resolver, hit).found : (struct declarations){0};
    if (hit->kind != KIND_FUNCTION || hit->role == ROLE_REF)
        try_after(&search, hit->offset, is_type);
    if (own.count)
        try_definition(&search, own.items[0]);
    vector_release(&search.flows);
    question_end(resolver, source, source_late_error(source));
}
