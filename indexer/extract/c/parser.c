#include "extract/c/parser.h"

#include "util/vector.h"

/* Of blocks, types and lambdas. Each level takes under 2 KB of the stack. */
#define NESTING_MAX 256

static void clear_by_word(u32_vector *vector, size_t words)
{
    vector_resize(vector, words);
    memset(vector->items, 0, words * sizeof *vector->items);
}

void parser_start(struct parser *parser, struct analysis *analysis, bool is_first_pass)
{
    parser->analysis = analysis;
    /* Objective-C has types with arguments in angles, and variables in the heads of loops. */
    parser->is_cxx = language_is_cxx(analysis->language) || analysis->language == LANGUAGE_OBJC;
    parser->context = CONTEXT_FILE;
    parser->region = parser->class_word = NONE;
    parser->module_word = is_first_pass ? NONE : parser->module_word;
    parser->function_start = 1;
    parser->bindings.count = parser->scope = parser->jumps.count = 0;
    clear_by_word(&parser->visible, analysis->words.words.count);
    clear_by_word(&parser->label_of, analysis->words.words.count);

    g_clear_pointer(&parser->earlier_regions, g_hash_table_unref);
    if (is_first_pass)
        return;
    parser->earlier_regions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < analysis->regions.count; i++) {
        const struct region *region = &analysis->regions.items[i];
        if (region->kind != KIND_MACRO)
            g_hash_table_insert(parser->earlier_regions, GUINT_TO_POINTER(region->name_offset),
                                GUINT_TO_POINTER(i + 1));
        if (region->kind == KIND_FUNCTION && analysis->text.data[region->end - 1] == '}')
            g_hash_table_insert(parser->earlier_regions, GUINT_TO_POINTER(region->end - 1),
                                GUINT_TO_POINTER(i + 1));
    }
}

void parser_release(struct parser *parser)
{
    vector_release(&parser->bindings);
    vector_release(&parser->visible);
    vector_release(&parser->label_of);
    vector_release(&parser->jumps);
    g_clear_pointer(&parser->earlier_regions, g_hash_table_unref);
}

bool parser_enter(struct parser *parser)
{
    if (parser->depth < NESTING_MAX) {
        parser->depth++;
        return true;
    }
    parser->analysis->limit =
        "code nested more than " G_STRINGIFY(NESTING_MAX) " deep is indexed by name only";
    return false;
}

void parser_leave(struct parser *parser)
{
    parser->depth--;
}

size_t scope_open(struct parser *parser)
{
    size_t outer = parser->scope;
    parser->scope = parser->bindings.count;
    return outer;
}

void scope_close(struct parser *parser, size_t outer)
{
    for (; parser->bindings.count > parser->scope; parser->bindings.count--) {
        const struct binding *binding = vector_last(&parser->bindings);
        parser->visible.items[binding->word] = binding->hidden;
    }
    parser->scope = outer;
}

static void bind(struct parser *parser, const struct token *name, uint32_t offset, enum kind kind)
{
    uint32_t word = parser_word(parser, name);
    uint32_t *entry = &parser->visible.items[word];
    *vector_push(&parser->bindings) =
        (struct binding){word, offset, *entry, kind, !(name->flags & TOKEN_SETTLED)};
    *entry = (uint32_t)parser->bindings.count;
}

static void record(struct parser *parser, const struct token *name, enum role role, enum kind kind)
{
    struct occurrence *fact = parser_fact(parser, name);
    if (!fact)
        return;
    fact->role = role;
    fact->kind = kind;
    fact->access = 0;
    fact->binding = NONE;
}

void declare(struct parser *parser, const struct token *name, enum role role, enum kind kind)
{
    record(parser, name, role, kind);
    unsigned hiding = BIT(KIND_VARIABLE) | BIT(KIND_ENUMERATOR) | BIT(KIND_TYPEDEF);
    if (parser->context == CONTEXT_BLOCK && (BIT(kind) & hiding) && parser_binding(parser, name))
        bind(parser, name, NONE, kind);
}

void declare_local(struct parser *parser, const struct token *name, enum role role, enum kind kind)
{
    record(parser, name, role, kind);
    const uint32_t *entry = &parser->visible.items[parser_word(parser, name)];
    /* Twice in one scope, it is one variable that the arms of an #if declare differently. */
    if (*entry <= parser->scope || !parser_binding(parser, name))
        bind(parser, name, name->offset, kind);
    struct occurrence *fact = parser_fact(parser, name);
    if (fact)
        fact->binding = parser->bindings.items[*entry - 1].offset;
}

/* The last argument of offsetof(T, name), or of any macro that is given (pointer, struct T, name).
 */
static bool names_member(const struct parser *parser, const struct token *name)
{
    if (name[1].kind != TOKEN_CLOSE_PAREN || name[-1].kind != TOKEN_COMMA)
        return false;
    const struct token *callee = group_open(name + 1) - 1;
    return token_is_name(parser->analysis, callee, "offsetof") ||
           (name - callee > 5 && token_is_tag(name[-3].kind) && name[-4].kind == TOKEN_COMMA);
}

void refer(struct parser *parser, const struct token *name)
{
    struct occurrence *fact = token_occurrence(parser->analysis, name);
    const struct binding *binding = parser_binding(parser, name);
    enum token_kind before = name[-1].kind;
    /* What an earlier pass left unbound may be declared in an arm that it did not see. */
    if (fact->role != ROLE_REF ||
        ((name->flags & TOKEN_SETTLED) && !(binding && binding->is_new && fact->binding == NONE)))
        return;
    if (token_is_tag(before)) {
        /* In C++, `struct` may name a class. */
        if (!parser->is_cxx && name[1].kind != TOKEN_OPEN_PAREN)
            fact->kind = before == TOKEN_STRUCT  ? KIND_STRUCT
                         : before == TOKEN_UNION ? KIND_UNION
                                                 : KIND_ENUM;
        return;
    }
    if (!binding || before == TOKEN_DOT || before == TOKEN_SCOPE || before == TOKEN_TEMPLATE ||
        (binding->kind != KIND_TYPEDEF && names_member(parser, name)))
        return;
    bool is_type = binding->kind == KIND_TYPEDEF;
    /* After an arrow, a type is what a function returns. */
    if (!is_type && (name[1].kind == TOKEN_SCOPE || before == TOKEN_ARROW))
        return;
    fact->kind = binding->kind;
    fact->binding = binding->offset;
    if (is_type)
        fact->access = 0;
    else if (!fact->access)
        fact->access = ACCESS_READ;
}

void unmark_uses(struct parser *parser, const struct token *first, const struct token *end)
{
    for (const struct token *at = first; at < end; at = token_after(at)) {
        struct occurrence *fact = at->kind == TOKEN_NAME ? parser_fact(parser, at) : NULL;
        if (!fact || fact->binding != NONE)
            continue;
        fact->access = 0;
        if (fact->role == ROLE_REF && fact->kind == KIND_MEMBER)
            fact->kind = KIND_UNKNOWN;
    }
}

void mark_keyword(struct parser *parser, const struct token *name)
{
    struct occurrence *fact = parser_fact(parser, name);
    if (fact)
        fact->is_keyword = true;
}

struct label_scope labels_open(struct parser *parser, const struct token *body)
{
    struct label_scope scope = {parser->function_start, parser->jumps.count};
    parser->function_start = body->offset;
    return scope;
}

void labels_define(struct parser *parser, const struct token *name)
{
    declare(parser, name, ROLE_DEF, KIND_LABEL);
    uint32_t *label = &parser->label_of.items[parser_word(parser, name)];
    if (*label < parser->function_start)
        *label = name->offset;
    struct occurrence *fact = parser_fact(parser, name);
    if (fact)
        fact->binding = *label;
}

void labels_jump(struct parser *parser, const struct token *name)
{
    declare(parser, name, ROLE_REF, KIND_LABEL);
    labels_mention(parser, name);
}

void labels_mention(struct parser *parser, const struct token *name)
{
    *vector_push(&parser->jumps) = name;
}

void labels_close(struct parser *parser, struct label_scope scope)
{
    for (; parser->jumps.count > scope.first_jump; parser->jumps.count--) {
        const struct token *name = *vector_last(&parser->jumps);
        struct occurrence *fact = parser_fact(parser, name);
        if (fact && parser->label_of.items[fact->word] >= parser->function_start) {
            record(parser, name, ROLE_REF, KIND_LABEL);
            fact->binding = parser->label_of.items[fact->word];
        }
    }
    parser->function_start = scope.outer_start;
}

/* The index of the region whose name or closing brace an earlier pass found at `token`, or NONE. */
static uint32_t earlier_region(const struct parser *parser, const struct token *token)
{
    return GPOINTER_TO_UINT(
               g_hash_table_lookup(parser->earlier_regions, GUINT_TO_POINTER(token->offset))) -
           1;
}

/* The `#ifdef X` whose #else holds `offset`, or NULL. */
static const struct condition *ifdef_before(const struct analysis *analysis, uint32_t offset)
{
    const struct condition *arms = analysis->conditions.items;
    size_t started = VECTOR_LOWER_BOUND(struct condition, &analysis->conditions, start, offset + 1);
    const struct condition *next = started ? arms + started : NULL;
    if (!next || next[-1].end <= offset || next[-1].expression != NONE || next[-1].previous == NONE)
        return NULL;
    const struct condition *first = &arms[next[-1].previous];
    if (first->previous != NONE || first->expression == NONE)
        return NULL;
    struct slice test = word_table_text(&analysis->words, first->expression);
    return slice_starts_with(test, slice_of("defined(")) && !memchr(test.data, ' ', test.length)
               ? first
               : NULL;
}

/* Of two names for one body, it belongs to the one that needs no macro to be defined. */
static bool takes_body(struct parser *parser, const struct token *name, uint32_t word,
                       const struct token *last)
{
    uint32_t index = last->kind == TOKEN_CLOSE_BRACE ? earlier_region(parser, last) : NONE;
    if (index == NONE)
        return false;
    struct region *region = &parser->analysis->regions.items[index];
    const struct condition *arm =
        region->word != word ? ifdef_before(parser->analysis, name->offset) : NULL;
    if (!arm || region->name_offset < arm->start || region->name_offset >= arm->end)
        return false;
    region->end = arm->end;
    return true;
}

void region_enter(struct parser *parser, enum kind kind, const struct token *name, uint32_t word,
                  const struct token *first, const struct token *last)
{
    uint32_t outer = parser->region;
    if (name->flags & TOKEN_SETTLED) {
        uint32_t found = earlier_region(parser, name);
        parser->region = found != NONE ? found : outer;
        return;
    }
    /* A second head of a function claims only its own arm, unless it takes the body. */
    if (parser->earlier_regions) {
        const struct token *from = name;
        const struct token *to = MIN(name, last);
        while (from > first && !(from[-1].flags & TOKEN_SETTLED))
            from--;
        while (to < last && !(to[1].flags & TOKEN_SETTLED))
            to++;
        first = MIN(from, to);
        last = takes_body(parser, name, word, last) ? last : to;
    }
    parser->region = (uint32_t)parser->analysis->regions.count;
    *vector_push(&parser->analysis->regions) = (struct region){
        .start = first->offset,
        .end = last->offset + last->length,
        .name_offset = name->offset,
        .word = word,
        .qualifier = name->kind == TOKEN_NAMESPACE
                         ? NONE
                         : token_occurrence(parser->analysis, name)->qualifier,
        .parent = outer,
        .kind = kind,
    };
}
