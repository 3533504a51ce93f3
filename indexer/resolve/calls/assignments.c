/* What an assignment or an initialiser stores its value in:
 *
 *     struct operations ops = { .read = quick_read, quick_write };
 *                                ^ by name          ^ by position */
#include "resolve/calls/calls.h"

#include "util/path.h"

#define DATA_KINDS (BIT(KIND_VARIABLE) | BIT(KIND_MEMBER) | BIT(KIND_LOCAL) | BIT(KIND_ARGUMENT))

enum { GUESSES_MAX = 4 };

int chain_start(struct tokens *tokens, int at)
{
    at = qualified_name_start(tokens, at);
    while (token_selects_member(kind_at(tokens, at - 1))) {
        int before = at - 2;
        bool has_group = false;
        for (; token_closes(kind_at(tokens, before)) && !has_group; before--) {
            has_group = kind_at(tokens, before) == TOKEN_CLOSE_PAREN;
            before = partner_of(tokens, before);
        }
        enum token_kind kind = kind_at(tokens, before);
        if (kind != TOKEN_NAME && kind != TOKEN_VALUE)
            return before + 1;
        at = qualified_name_start(tokens, before);
    }
    return at;
}

bool is_member_initialiser(struct tokens *tokens, int at)
{
    if (!file_is_cxx(tokens->file))
        return false;
    while (kind_at(tokens, at - 1) == TOKEN_COMMA && token_closes(kind_at(tokens, at - 2))) {
        at = partner_of(tokens, at - 2) - 1;
        if (kind_at(tokens, at) == TOKEN_GREATER)
            at = angle_partner_of(tokens, at) - 1;
        at = qualified_name_start(tokens, at);
    }
    if (kind_at(tokens, at - 1) != TOKEN_COLON)
        return false;
    int close = at - 2 - (kind_at(tokens, at - 2) == TOKEN_NOEXCEPT);
    struct piece head = kind_at(tokens, close) == TOKEN_CLOSE_PAREN
                            ? token_at(tokens, partner_of(tokens, close) - 1)
                            : token_at(tokens, LOST);
    return head.kind == TOKEN_NAME &&
           declaration_at(tokens->resolver, head.file, head.text, head.offset);
}

bool declaration_may_hold_function(struct resolver *resolver, struct declaration *declaration)
{
    if (!(BIT(declaration->kind) & DATA_KINDS))
        return false;
    const struct type *type = declaration_type(resolver, declaration, NULL);
    bool is_pointer = type->form == TYPE_POINTER;
    while (type->form == TYPE_POINTER)
        type = type->target;
    return type->form == TYPE_BUILT_IN ? is_pointer && strcmp(type->name, "void") == 0
                                       : type->form != TYPE_RECORD;
}

/* Where the struct is not known, as in a macro's body: the few members of that name that could be
 * called. */
static struct declarations guess_members(struct tokens *tokens, const char *name)
{
    enum { READ_MAX = 64 };
    struct resolver *resolver = tokens->resolver;
    struct declarations all = declarations_named(resolver, name, MEMBER_DEFINITIONS, NULL);
    KEEP_DECLARATIONS(resolver, each, all,
                      each->kind == KIND_MEMBER && language_is_c_family(each->file->language));
    if (all.count > GUESSES_MAX)
        PREFER_DECLARATIONS(resolver, each, all,
                            slice_equal(path_folder(each->file->indexed.path),
                                        path_folder(tokens->file->indexed.path)));
    if (all.count > GUESSES_MAX)
        all = keep_included(
            resolver, &(struct name_use){tokens->file, tokens->offset, name, .is_brief = true},
            all);
    if (all.count <= READ_MAX)
        KEEP_DECLARATIONS(resolver, each, all, declaration_may_hold_function(resolver, each));
    return all.count <= GUESSES_MAX ? all : (struct declarations){0};
}

static struct declarations pointers_of(struct tokens *tokens, int at, struct meaning meaning,
                                       bool *is_unsure)
{
    struct resolver *resolver = tokens->resolver;
    *is_unsure = meaning.certainty != CERTAIN;
    if (meaning.certainty == OPEN && !meaning.found.count &&
        token_selects_member(kind_at(tokens, at - 1)))
        return guess_members(tokens, token_at(tokens, at).text);
    /* #define handler action.on_signal */
    struct declaration *macro = meaning.found.count ? meaning.found.items[0] : NULL;
    int last;
    struct tokens *expansion = macro && macro->kind == KIND_MACRO && !macro->has_parameters
                                   ? expand_macro(tokens, at, macro, &last)
                                   : NULL;
    if (expansion) {
        expansion->receiver = meaning.receiver;
        for (last = (int)expansion->after.count - 1; kind_at(expansion, last) == TOKEN_CLOSE_PAREN;)
            last--;
        if (kind_at(expansion, last) == TOKEN_NAME)
            return pointers_named(expansion, last, is_unsure);
    }
    KEEP_DECLARATIONS(resolver, each, meaning.found, BIT(each->kind) & DATA_KINDS);
    return meaning.found;
}

struct declarations pointers_named(struct tokens *tokens, int at, bool *is_unsure)
{
    return pointers_of(tokens, at, resolve_token(tokens, at, ALL_KINDS, false), is_unsure);
}

struct declaration *variable_declared_at(struct tokens *tokens, int at)
{
    struct piece name = token_at(tokens, at);
    const struct hit *hit = name.kind == TOKEN_NAME && !name.origin && name.file
                                ? file_hit_at(tokens->resolver, name.file, name.text, name.offset)
                                : NULL;
    return hit && hit->role != ROLE_REF && (BIT(hit->kind) & DATA_KINDS)
               ? declaration_at(tokens->resolver, name.file, name.text, name.offset)
               : NULL;
}

/* The name that is declared or assigned to by what ends at `last`: `f` in `int (*f[2])(int x)`, in
 * `*a->f` and in `f UNUSED`. LOST for a designator of an array, such as `[2]`. */
static int assigned_name(struct tokens *tokens, int last)
{
    enum { PASSED_MAX = 16 };
    for (int passed = 0; passed < PASSED_MAX; passed++) {
        enum token_kind kind = kind_at(tokens, last);
        int before = token_closes(kind) ? partner_of(tokens, last) - 1 : last - 1;
        enum token_kind previous = kind_at(tokens, before);
        bool is_attribute = previous == TOKEN_NAME || previous == TOKEN_CLOSE_BRACKET ||
                            (previous == TOKEN_CLOSE_PAREN &&
                             kind_at(tokens, partner_of(tokens, before) - 1) == TOKEN_CLOSE_PAREN);
        if (kind == TOKEN_NAME &&
            (!is_attribute || tokens->macro || variable_declared_at(tokens, last)))
            return last;
        if (kind == TOKEN_CLOSE_PAREN && previous == TOKEN_ATTRIBUTE)
            last = before - 1;
        else if (kind == TOKEN_CLOSE_PAREN && previous != TOKEN_CLOSE_PAREN)
            last--;
        else if (kind == TOKEN_NAME || kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET ||
                 kind == TOKEN_QUALIFIER || kind == TOKEN_NOEXCEPT)
            last = before;
        else
            break;
    }
    return LOST;
}

void assign_to_name(struct tokens *tokens, int at, value_flow_vector *flows)
{
    struct resolver *resolver = tokens->resolver;
    struct declaration *declared = variable_declared_at(tokens, at);
    struct meaning meaning =
        declared ? (struct meaning){.found = declarations_of_one(resolver, declared)}
                 : resolve_token(tokens, at, ALL_KINDS, false);
    bool is_unsure;
    struct declarations pointers = pointers_of(tokens, at, meaning, &is_unsure);
    FOREACH_DECLARATION (each, pointers)
        *vector_push(flows) = (struct value_flow){FLOW_STORED, each, .is_unsure = is_unsure};
    if (!pointers.count)
        *vector_push(flows) = (struct value_flow){
            FLOW_STORED,
            .outside = resolver_join(resolver, meaning.receiver ? meaning.receiver->name : "",
                                     token_at(tokens, at).text)};
}

void assign_after_equals(struct tokens *tokens, int first, value_flow_vector *flows)
{
    int name = assigned_name(tokens, first - 2), start = first - 2;
    if (name != LOST) {
        assign_to_name(tokens, name, flows);
        start = chain_start(tokens, name);
        if (kind_at(tokens, start - 1) == TOKEN_ASSIGN) /* a = b = f */
            assign_after_equals(tokens, start, flows);
        return;
    }
    while (kind_at(tokens, start) == TOKEN_CLOSE_BRACKET)
        start = partner_of(tokens, start) - 1;
    assign_to_element(tokens, start + 1, flows);
}

void assign_to_element(struct tokens *tokens, int at, value_flow_vector *flows)
{
    struct tokens *outer = tokens;
    int open = initialiser_around(&outer, at);
    if (open == LOST || !resolver_enter(tokens->resolver))
        return;
    const struct type *type = type_of_braces(outer, open);
    for (; open == 0 && outer->outer; outer = outer->outer)
        open = outer->use_first;
    enum token_kind before = kind_at(outer, open - 1);
    struct declaration *member =
        type->form == TYPE_RECORD ? member_by_position(tokens, at, type) : NULL;
    if (member && declaration_may_hold_function(tokens->resolver, member))
        *vector_push(flows) =
            (struct value_flow){FLOW_STORED, member, .is_unsure = type->is_unsure};
    else if (type->form == TYPE_RECORD || (type->form == TYPE_EXTERNAL && !type->arguments))
        *vector_push(flows) = (struct value_flow){FLOW_STORED, .outside = type->name};
    else if (before == TOKEN_ASSIGN)
        assign_after_equals(outer, open, flows);
    else if (before == TOKEN_OPEN_BRACE || before == TOKEN_COMMA)
        assign_to_element(outer, open, flows);
    else if (variable_declared_at(outer, open - 1) || is_member_initialiser(outer, open - 1))
        assign_to_name(outer, open - 1, flows);
    resolver_leave(tokens->resolver);
}

struct declaration *variable_initialised_at(struct resolver *resolver, struct code_file *file,
                                            uint32_t offset)
{
    struct tokens *tokens = tokens_at(resolver, file, offset);
    /* As in `struct a b = MACRO(f);` */
    for (int at = 0; kind_at(tokens, at) != TOKEN_END;) {
        int open = enclosing_bracket(tokens, at, &(unsigned){0});
        at = kind_at(tokens, open) == TOKEN_OPEN_PAREN ? open - 1 : at;
        struct declaration *declared =
            kind_at(tokens, at - 1) == TOKEN_ASSIGN
                ? variable_declared_at(tokens, assigned_name(tokens, at - 2))
                : NULL;
        if (declared)
            return declared;
        if (at != open - 1)
            break;
    }
    for (const struct brace *brace = brace_around(resolver, file, offset); brace;
         brace = brace_outer(file, brace)) {
        tokens = tokens_at(resolver, file, brace->open);
        int last = -1 - (kind_at(tokens, -1) == TOKEN_ASSIGN);
        struct declaration *declared =
            last == -2 || kind_at(tokens, last) == TOKEN_NAME
                ? variable_declared_at(tokens, assigned_name(tokens, last))
                : NULL;
        if (declared)
            return declared;
    }
    return NULL;
}
