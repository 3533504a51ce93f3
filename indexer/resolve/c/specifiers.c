/* The type that the specifiers of a declaration name. They are read from right to left, so nothing
 * needs to know where the declaration starts. */
#include "resolve/c/rules.h"

enum { SPECIFIERS_MAX = 24 };

static const struct type *type_of_literal(struct resolver *resolver, const char *text)
{
    text = strcmp(text, "true") == 0 ? "1" : strcmp(text, "false") == 0 ? "0" : text;
    char *rest;
    g_autofree char *value = g_strdup_printf("%llu", strtoull(text, &rest, 0));
    return rest[strspn(rest, "uUlL")]
               ? &unknown_type
               : type_new(resolver, (struct type){TYPE_CONSTANT, .name = resolver_intern(
                                                                     resolver, slice_of(value))});
}

static const struct type *read_template_argument(struct tokens *tokens, int first, int last)
{
    struct piece piece = token_at(tokens, last);
    if (first == last && (piece.kind == TOKEN_NUMBER || piece.kind == TOKEN_VALUE))
        return type_of_literal(tokens->resolver, piece.text);
    const struct type *type = read_type(tokens, first, last);
    bool may_be_enumerator =
        (type->form == TYPE_UNKNOWN || (type->form == TYPE_EXTERNAL && !type->owner)) &&
        piece.kind == TOKEN_NAME && qualified_name_start(tokens, last) == first;
    struct meaning meaning = may_be_enumerator
                                 ? resolve_token(tokens, last, BIT(KIND_ENUMERATOR), true)
                                 : (struct meaning){0};
    if (meaning.found.count && meaning.certainty == CERTAIN)
        return type_new(tokens->resolver,
                        (struct type){TYPE_CONSTANT, .is_enum = true, .name = piece.text});
    return type;
}

const struct type *const *read_template_arguments(struct tokens *tokens, int open)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    int close = angle_partner_of(tokens, open);
    for (int first = open + 1, end; first < close; first = end + 1) {
        for (end = first; end < close && end >= first && kind_at(tokens, end) != TOKEN_COMMA;)
            end = token_past(tokens, end, true);
        if (end < first)
            break;
        g_ptr_array_add(arguments,
                        (void *)read_template_argument(tokens, first, MIN(end, close) - 1));
    }
    return types_of_array(tokens->resolver, arguments);
}

static const struct type *type_in_expansion(struct tokens *tokens, int at,
                                            struct declaration *macro)
{
    int last;
    struct tokens *expansion = expand_macro(tokens, at, macro, &last);
    return expansion && expansion->after.count
               ? read_type(expansion, 0, (int)expansion->after.count - 1)
               : &unknown_type;
}

/* Whether a further declaration of a name may be another type than the first: a typedef in another
 * arm, or a class that a `using` there brings in. */
static bool is_other_type(struct resolver *resolver, struct declaration *declaration,
                          const struct type *first)
{
    return declaration->kind == KIND_TYPEDEF
               ? first->form != TYPE_BUILT_IN
               : (BIT(declaration->kind) & TAG_KINDS) && first->owner &&
                     file_is_cxx(declaration->file) &&
                     declaration_owner_name(resolver, declaration) != first->owner;
}

const struct type *type_named_by(struct tokens *tokens, int at, struct meaning meaning,
                                 const struct type *const *arguments)
{
    struct resolver *resolver = tokens->resolver;
    const struct type *type = meaning.type ? meaning.type : &unknown_type;
    for (size_t i = 0; i < meaning.found.count && type->form == TYPE_UNKNOWN; i++) {
        struct declaration *declaration = meaning.found.items[i];
        const struct template_binding *bindings =
            declaration->is_local ? tokens->bindings : meaning.bindings;
        int name;
        struct tokens *alias = arguments && declaration->kind == KIND_TYPEDEF
                                   ? declaration_tokens(resolver, declaration, &name)
                                   : NULL;
        if (alias)
            bindings = bind_template(alias, declaration_start(alias, name), arguments, bindings);
        if (declaration->kind == KIND_MACRO)
            type = type_in_expansion(tokens, at, declaration);
        else if (BIT(declaration->kind) & (TYPE_KINDS | BIT(KIND_NAMESPACE)))
            type = declaration_type(resolver, declaration, bindings);
        arguments = alias && type->form != TYPE_UNKNOWN ? NULL : arguments;
        /* Where its file has several of one name, the one that is in sight is known only here. */
        if (type->form == TYPE_RECORD && (BIT(declaration->kind) & TAG_KINDS) &&
            declaration->body && meaning.found.count == 1 && meaning.certainty == CERTAIN &&
            !type->body && !arguments) {
            struct type *settled = type_new(resolver, *type);
            settled->body = declaration->body;
            type = settled;
        }
    }
    for (size_t i = 0;
         !arguments && meaning.found.count > 1 && i < MIN(meaning.found.count, VARIANTS_MAX); i++)
        if (is_other_type(resolver, meaning.found.items[i], type))
            type = type_with_variant(
                resolver, type,
                declaration_type(resolver, meaning.found.items[i], meaning.bindings));
        else if (meaning.found.items[i]->kind == KIND_MACRO && type->form == TYPE_RECORD)
            type = type_with_variant(resolver, type,
                                     type_in_expansion(tokens, at, meaning.found.items[i]));
    if (type->form == TYPE_RECORD && meaning.certainty == LIKELY &&
        (meaning.is_any_member_possible || meaning.possible.count > meaning.found.count))
        type = type_doubted(resolver, type);
    /* A class that is defined in several #if arms is not tied to the first. */
    if (type->form == TYPE_RECORD && !type->body && meaning.found.count > 1 &&
        (BIT(meaning.found.items[0]->kind) & TAG_KINDS)) {
        struct type *in_any_arm = type_new(resolver, *type);
        in_any_arm->offset = NONE - 1;
        type = in_any_arm;
    }
    /* std::conditional_t<...> and its like stand for one of their arguments. */
    if (arguments && type->form == TYPE_EXTERNAL && g_str_has_suffix(type->name, "_t"))
        return &unknown_type;
    /* A template that is itself a parameter */
    if (arguments && type->form == TYPE_PARAMETER)
        return &unknown_type;
    /* A number may have another size in another arm. */
    if (type->form == TYPE_BUILT_IN && meaning.found.count > 1)
        return arguments ? &unknown_type : type_made_inexact(resolver, type);
    if (!arguments || (type->form != TYPE_RECORD && type->form != TYPE_EXTERNAL))
        return type;
    struct type *instance = type_new(resolver, *type);
    instance->arguments = arguments;
    return instance;
}

const struct type *read_type_name(struct tokens *tokens, int last, uint64_t kinds)
{
    int at = kind_at(tokens, last) == TOKEN_GREATER ? angle_partner_of(tokens, last) - 1 : last;
    if (kind_at(tokens, at) != TOKEN_NAME)
        return &unknown_type;
    struct meaning meaning = resolve_token(tokens, at, kinds | BIT(KIND_MACRO), true);
    if (!meaning.found.count && !meaning.type && meaning.certainty == CERTAIN)
        meaning.type = library_type(tokens->resolver, NULL, token_at(tokens, at).text);
    return type_named_by(tokens, at, meaning,
                         at == last ? NULL : read_template_arguments(tokens, at + 1));
}

/* The type whose body ends at `close`, as in `struct { int x; } point;`. */
static const struct type *type_of_body(struct tokens *tokens, int close)
{
    struct resolver *resolver = tokens->resolver;
    struct piece brace = token_at(tokens, close);
    int tag = tag_of_body(&tokens, close);
    if (tag == LOST)
        return &unknown_type;
    if (tokens->macro)
        return type_of_scope(resolver,
                             made_scope(tokens, partner_of(tokens, close), close, resolver->empty));
    static const char question;
    struct scope *around = scope_at(resolver, tokens->file, brace.offset);
    uint32_t start = token_at(tokens, tag).offset;
    if (scope_is_record(around) && around->end <= brace.offset + 1)
        return type_of_scope(resolver, around);
    struct scope *scope =
        resolver_memo(resolver, &question, tokens->file, NULL, brace.offset, sizeof *scope);
    if (!scope->file)
        *scope = (struct scope){tokens->file,
                                around,
                                kind_at(tokens, tag) == TOKEN_ENUM ? KIND_ENUM : KIND_STRUCT,
                                resolver->empty,
                                resolver->empty,
                                start,
                                brace.offset + 1,
                                start,
                                .is_transparent = true};
    return type_of_scope(resolver, scope);
}

/* What is known so far of the specifiers of a declaration. */
struct specifiers {
    const struct type *named;    /* by a name that the tree declares */
    const struct type *external; /* by one that it does not, which may be an attribute's macro */
    GString *built_in;
    bool is_const, is_deduced, is_signed, is_volatile;
};

static void add_built_in(struct specifiers *specifiers, const char *word)
{
    specifiers->is_deduced |= strcmp(word, "auto") == 0 || strcmp(word, "__auto_type") == 0;
    specifiers->is_signed |= strcmp(word, "signed") == 0;
    if (strcmp(word, "signed") != 0 && (strcmp(word, "int") != 0))
        g_string_prepend(
            g_string_prepend(specifiers->built_in, specifiers->built_in->len ? " " : ""), word);
    else if (!specifiers->built_in->len)
        specifiers->external = &unknown_type;
}

/* Reads the group that ends at `close`: typeof(...), an attribute, or a macro's use. Gives the
 * index before it. */
static int read_group(struct tokens *tokens, int close, struct specifiers *specifiers)
{
    int open = partner_of(tokens, close);
    enum token_kind head = kind_at(tokens, open - 1);
    const struct type *type = &unknown_type;
    if (head == TOKEN_TYPEOF && text_at_is(tokens, open + 1, "auto"))
        specifiers->is_deduced = true;
    else if (head == TOKEN_TYPEOF || head == TOKEN_QUALIFIER)
        specifiers->named = starts_type(tokens, open + 1, close - 1)
                                ? read_type(tokens, open + 1, close - 1)
                                : type_of_expression(tokens, open + 1, close - 1);
    else if (head == TOKEN_NAME && !specifiers->named)
        type = type_named_by(tokens, open - 1,
                             (struct meaning){.found = macros_named(tokens, open - 1)}, NULL);
    else if (head != TOKEN_ATTRIBUTE && head != TOKEN_NAME)
        return LOST;
    specifiers->named = type->form != TYPE_UNKNOWN ? type : specifiers->named;
    return open - 2;
}

/* Reads the name that ends at `last`, and gives the index before it. */
static int read_name(struct tokens *tokens, int last, struct specifiers *specifiers)
{
    struct resolver *resolver = tokens->resolver;
    int name = kind_at(tokens, last) == TOKEN_GREATER ? angle_partner_of(tokens, last) - 1 : last;
    if (kind_at(tokens, name) != TOKEN_NAME)
        return LOST;
    int start = qualified_name_start(tokens, name);
    struct piece piece = token_at(tokens, name);
    /* In a macro's body, this may be only the end of a name. */
    if (!specifiers->named && kind_at(tokens, name - 1) == TOKEN_HASH)
        specifiers->named = &unknown_type;
    if (specifiers->named || specifiers->built_in->len)
        return start - 1;
    if (token_is_tag(kind_at(tokens, start - 1)) && !file_is_cxx(tokens->file)) {
        /* Which definition is meant is settled only when a member is looked for. */
        specifiers->named = type_new(
            resolver,
            (struct type){TYPE_RECORD, .is_enum = kind_at(tokens, start - 1) == TOKEN_ENUM,
                          .name = piece.text, .file = tokens->file, .offset = tokens->offset});
        return start - 2;
    }
    /* In `struct sock __rcu *sk` the name after the tag is the type, whatever follows. */
    if (start == name && last == name && kind_at(tokens, name - 1) == TOKEN_NAME &&
        token_is_tag(kind_at(tokens, name - 2)) && !file_is_cxx(tokens->file))
        return name - 1;
    const struct type *type =
        read_type_name(tokens, last,
                       token_is_tag(kind_at(tokens, start - 1))
                           ? TAG_KINDS
                           : TYPE_KINDS & ~(file_is_cxx(tokens->file) ? 0 : TAG_KINDS));
    if (type->form == TYPE_EXTERNAL && !type->arguments && start == name)
        specifiers->external = specifiers->external &&
                                       specifiers->external->form == TYPE_EXTERNAL &&
                                       *piece.text == '_'
                                   ? specifiers->external
                                   : type;
    else if (type->form != TYPE_UNKNOWN || start != name)
        specifiers->named = type;
    else if (!macros_named(tokens, name).count)
        specifiers->named = &unknown_type;
    return start - 1;
}

const struct type *read_specifiers(struct tokens *tokens, int first, int last)
{
    g_autoptr(GString) built_in = g_string_new(NULL);
    struct specifiers specifiers = {.built_in = built_in};
    bool is_int = false;
    for (int at = last, count = 0; at >= first && at > LOST + 1 && count < SPECIFIERS_MAX;
         count++) {
        struct piece piece = token_at(tokens, at);
        bool has_type = specifiers.named || built_in->len || is_int;
        if (piece.kind == TOKEN_TYPE && !specifiers.named) {
            add_built_in(&specifiers, piece.text);
            is_int = true;
            at--;
        } else if (piece.kind == TOKEN_QUALIFIER || piece.kind == TOKEN_SPECIFIER ||
                   piece.kind == TOKEN_TYPENAME || token_is_tag(piece.kind) ||
                   (piece.kind >= TOKEN_STATIC && piece.kind <= TOKEN_FRIEND) ||
                   piece.kind == TOKEN_ELLIPSIS) {
            specifiers.is_const |=
                strcmp(piece.text, "const") == 0 || strcmp(piece.text, "constexpr") == 0;
            specifiers.is_volatile |= strcmp(piece.text, "volatile") == 0;
            at--;
        } else if (has_type) {
            break;
        } else if (piece.kind == TOKEN_NAME || piece.kind == TOKEN_GREATER) {
            at = read_name(tokens, at, &specifiers);
        } else if (piece.kind == TOKEN_CLOSE_PAREN) {
            at = read_group(tokens, at, &specifiers);
        } else if (piece.kind == TOKEN_CLOSE_BRACKET &&
                   kind_at(tokens, at - 1) == TOKEN_CLOSE_BRACKET) {
            at = partner_of(tokens, at) - 1;
        } else {
            const struct type *body =
                piece.kind == TOKEN_CLOSE_BRACE ? type_of_body(tokens, at) : &unknown_type;
            /* After a function's body there may be a declaration whose type is external. */
            specifiers.named = body->form != TYPE_UNKNOWN &&
                                       (!specifiers.external || *specifiers.external->name == '_')
                                   ? body
                                   : NULL;
            break;
        }
    }
    if (specifiers.is_deduced)
        return NULL;
    const struct type *type =
        specifiers.named ? specifiers.named
        : is_int         ? type_built_in(tokens->resolver, built_in->len ? built_in->str : "int")
        : specifiers.external ? specifiers.external
                              : &unknown_type;
    if (specifiers.is_volatile || (specifiers.is_signed && strcmp(type->name, "char") == 0))
        type = type_made_inexact(tokens->resolver, type);
    return specifiers.is_const ? type_with_const(tokens->resolver, type, true) : type;
}
