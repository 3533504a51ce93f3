/* What goes into a pointer. There is no rule for this direction: each name that could be meant is
 * followed forwards, and kept if it leads to the pointer. */
#include "resolve/calls/calls.h"
#include "resolve/pointers.h"

enum { WINDOW_TOKENS = 1000, PARAMETERS_MAX = 32 };

struct flow_search {
    struct resolver *resolver;
    uint64_t pointer;
    enum incoming_kind reason; /* that the name at hand was looked up for */
    incoming_flow_vector *incoming;
    flow_vector flows;
};

static void add_incoming(struct flow_search *search, enum incoming_kind kind, struct symbol symbol)
{
    *vector_push(search->incoming) = (struct incoming_flow){kind, symbol, .table = NULL};
}

/* For a name that no file declares: a function that the macro at hand defines, or a library's. One
 * in capitals is rather a library's constant, such as NULL or SIG_IGN. */
static void add_undeclared(struct flow_search *search, struct tokens *tokens, const char *name)
{
    if (strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == strlen(name) ||
        strcmp(name, "nullptr") == 0)
        return;
    struct symbol function = {name, name, .kind = KIND_FUNCTION};
    const struct tokens *outermost = tokens;
    while (outermost->outer && outermost->outer->macro)
        outermost = outermost->outer;
    for (struct tokens *each = tokens; each && each->macro && !function.path; each = each->outer) {
        for (int at = 0; at < (int)each->after.count && !function.path; at++) {
            if (token_at(each, at).text != name ||
                kind_declared_at(each, at, KIND_VARIABLE) != KIND_FUNCTION)
                continue;
            function.path = tokens->file->indexed.path;
            function.offset = tokens->offset;
            function.made_by = outermost->macro->name;
            function.length = (uint32_t)strlen(function.made_by);
            function.id =
                XXH3_64bits_withSeed(name, strlen(name), place_key(function.path, function.offset));
        }
    }
    add_incoming(search, INCOMING_FUNCTION, function);
}

/* Adds what the name at `at` stands for, given that its value goes to the pointer. */
static void add_origins(struct flow_search *search, struct tokens *tokens, int at, bool is_result,
                        bool is_unsure)
{
    struct resolver *resolver = search->resolver;
    struct meaning meaning = resolve_token(tokens, at, ALL_KINDS, false);
    size_t first = search->incoming->count;
    is_unsure |= meaning.certainty != CERTAIN;
    struct declarations functions = meaning.found;
    KEEP_DECLARATIONS(resolver, each, functions, each->kind == KIND_FUNCTION);
    functions = origins_of(resolver, functions);
    FOREACH_DECLARATION (each, functions)
        add_incoming(search, is_result ? INCOMING_POINTER : INCOMING_FUNCTION,
                     symbol_of(resolver, each));
    struct declarations pointers = functions.count || is_result
                                       ? (struct declarations){0}
                                       : pointers_named(tokens, at, &(bool){0});
    FOREACH_DECLARATION (each, pointers)
        if (declaration_may_hold_function(resolver, each))
            add_incoming(search, INCOMING_POINTER, pointer_symbol(resolver, each));

    if (!meaning.found.count && meaning.certainty == CERTAIN && !is_result && !meaning.receiver)
        add_undeclared(search, tokens, token_at(tokens, at).text);
    struct declaration *table =
        search->incoming->count > first
            ? variable_initialised_at(resolver, tokens->file, tokens->offset)
            : NULL;
    table = table && pointer_symbol(resolver, table).id == search->pointer &&
                    !brace_around(resolver, tokens->file, tokens->offset)
                ? NULL
                : table;
    for (size_t i = first; i < search->incoming->count; i++) {
        search->incoming->items[i].table =
            table ? declaration_qualified_name(resolver, table) : NULL;
        search->incoming->items[i].offset = tokens->offset;
        search->incoming->items[i].is_unsure = is_unsure;
    }
}

static void add_if_it_flows_in(struct flow_search *search, struct tokens *tokens, int at)
{
    enum token_kind after = kind_at(tokens, at + 1);
    bool is_result = after == TOKEN_OPEN_PAREN;
    if (after == TOKEN_ASSIGN || after == TOKEN_NAME || token_selects_member(after))
        return;
    search->flows.count = 0;
    append_flows(tokens, at, is_result, &search->flows);
    VECTOR_FOREACH (const struct flow, flow, &search->flows) {
        if (flow->to.path && pointer_key(&flow->to) == search->pointer) {
            add_origins(search, tokens, at, is_result, flow->is_unsure);
            return;
        }
    }
}

/* Whether the item that starts at `at` is `.member = value`, which is found as a use of that
 * member. Braces, and in an outer struct a macro, may fill a struct by position. */
static bool is_designated(const struct flow_search *search, struct tokens *tokens, int at)
{
    return kind_at(tokens, at) == TOKEN_DOT && kind_at(tokens, at + 2) == TOKEN_ASSIGN &&
           kind_at(tokens, at + 3) != TOKEN_OPEN_BRACE &&
           (search->reason == INCOMING_INITIALISERS || kind_at(tokens, at + 4) != TOKEN_OPEN_PAREN);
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
static int try_name(struct flow_search *search, struct tokens *tokens, int at)
{
    bool is_type =
        search->reason == INCOMING_INITIALISERS || search->reason == INCOMING_OUTER_INITIALISERS;
    if (is_type && is_designated(search, tokens, at))
        return MAX(at, end_of_item(tokens, at, false));
    if (!may_be_value(tokens, at) || !resolver_enter(tokens->resolver))
        return at;
    struct declarations macros = token_selects_member(kind_at(tokens, at - 1))
                                     ? (struct declarations){0}
                                     : macros_named(tokens, at);
    int end = at;
    for (size_t i = 0; i < MIN(macros.count, MACRO_VARIANTS_TRIED); i++) {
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
static void try_names(struct flow_search *search, uint32_t start, uint32_t end)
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
static void add_other_types(struct flow_search *search, struct tokens *tokens, int first, int end)
{
    struct resolver *resolver = search->resolver;
    for (int at = first; at < end && at >= first; at = token_past(tokens, at, false)) {
        struct piece name = token_at(tokens, at);
        struct declaration *declared =
            name.kind == TOKEN_NAME && !token_is_pointer(kind_at(tokens, at - 1))
                ? declaration_at(resolver, name.file, name.text, name.offset)
                : NULL;
        if (declared && declared->kind == KIND_TYPEDEF)
            add_incoming(search, INCOMING_INITIALISERS, (struct symbol){.name = declared->name});
        else if (declared && declared->kind == KIND_MEMBER && declared->scope &&
                 *declared->scope->name && search->reason == INCOMING_INITIALISERS)
            add_incoming(search, INCOMING_OUTER_INITIALISERS,
                         (struct symbol){.name = declared->scope->name});
    }
}

/* Looks at what follows the token at `offset`. */
static void try_after(struct flow_search *search, uint32_t offset, bool is_type)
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
        add_incoming(search, INCOMING_USES, symbol_of(resolver, around));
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

/* Where else the pointer that is defined here gets a value, without being named. */
static void try_definition(struct flow_search *search, struct declaration *pointer)
{
    struct resolver *resolver = search->resolver;
    struct scope *scope = scope_at(resolver, pointer->file, pointer->offset);
    struct declaration *function =
        pointer->kind == KIND_ARGUMENT && scope
            ? declaration_at(resolver, scope->file, scope->name, scope->name_offset)
            : NULL;
    /* An override also gets what is passed to the methods that it overrides. */
    struct declarations functions = declarations_of_one(resolver, function);
    for (size_t i = 0; i < functions.count; i++) {
        add_incoming(search, INCOMING_USES, symbol_of(resolver, functions.items[i]));
        functions =
            declarations_unite(resolver, functions, overridden_by(resolver, functions.items[i]));
    }
    for (unsigned i = 0; function && i < PARAMETERS_MAX; i++) {
        if (parameter_at(resolver, function, i) == pointer) {
            add_incoming(search, INCOMING_PARAMETER, symbol_of(resolver, function));
            vector_last(search->incoming)->symbol.argument = i + 1;
            break;
        }
    }
    if (pointer->kind == KIND_FUNCTION && pointer->body)
        try_names(search, pointer->offset, pointer->body->end);
    if (pointer->kind != KIND_MEMBER)
        return;
    while (scope_is_record(scope) && !*scope->name && scope_is_record(scope->outer))
        scope = scope->outer;
    if (scope_is_record(scope) && *scope->name)
        add_incoming(search, INCOMING_INITIALISERS, (struct symbol){.name = scope->name});
    /* static const struct { ... } table[] = { ... }; */
    search->reason = INCOMING_INITIALISERS;
    const struct brace *body = brace_around(resolver, pointer->file, pointer->offset);
    for (bool is_in_record = true; body && body->close != NONE && is_in_record;) {
        try_after(search, body->close, true);
        body = brace_outer(pointer->file, body);
        is_in_record = body && scope_is_record(scope) && body->open >= scope->start;
    }
}

void resolve_incoming_flows(struct source *source, const struct hit *hit, uint64_t pointer,
                            enum incoming_kind reason, incoming_flow_vector *incoming)
{
    incoming->count = 0;
    bool is_type = reason == INCOMING_INITIALISERS || reason == INCOMING_OUTER_INITIALISERS;
    if (!source_has_flows(source) || (reason != INCOMING_POINTER && hit->role != ROLE_REF))
        return;
    /* DynASM's assembly initialises nothing, and has no semicolon at which the search would end. */
    if (language_is_dynasm(source_language(source)) && is_in_assembly(source, hit->offset))
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct flow_search search = {resolver, pointer, reason, incoming, {0}};
    struct declarations own =
        hit->role == ROLE_DEF ? meaning_of_hit(resolver, hit).found : (struct declarations){0};
    if (hit->kind != KIND_FUNCTION || hit->role == ROLE_REF)
        try_after(&search, hit->offset, is_type);
    if (own.count)
        try_definition(&search, own.items[0]);
    vector_release(&search.flows);
    question_end(resolver, source, source_late_error(source));
}
