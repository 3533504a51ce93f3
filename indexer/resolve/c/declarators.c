/* Types as they are written. A declarator is read from its name outwards, and its specifiers from
 * right to left, so nothing needs to know where the declaration starts. */
#include "resolve/c/tokens.h"
#include "util/lines.h"

enum { DERIVATIONS_MAX = 16, SPECIFIERS_MAX = 24 };

struct type *type_new(struct resolver *resolver, struct type type)
{
    struct type *copy = arena_alloc(&resolver->arena, sizeof *copy);
    *copy = type;
    copy->name = type.name ? type.name : resolver->empty;
    return copy;
}

const struct type *type_pointer_to(struct resolver *resolver, const struct type *target)
{
    return type_new(resolver, (struct type){TYPE_POINTER, .target = target});
}

const struct type *type_built_in(struct resolver *resolver, const char *name)
{
    return type_new(
        resolver, (struct type){TYPE_BUILT_IN, .name = resolver_intern(resolver, slice_of(name))});
}

const struct type *type_with_const(struct resolver *resolver, const struct type *type,
                                   bool is_const)
{
    if (type->is_const == is_const || type->form == TYPE_UNKNOWN)
        return type;
    struct type *copy = type_new(resolver, *type);
    copy->is_const = is_const;
    return copy;
}

const struct type *type_doubted(struct resolver *resolver, const struct type *type)
{
    struct type *copy =
        type->form == TYPE_RECORD || type->form == TYPE_POINTER ? type_new(resolver, *type) : NULL;
    if (!copy)
        return type->form == TYPE_BUILT_IN ? type : &unknown_type;
    copy->is_unsure = true;
    copy->target = type->target ? type_doubted(resolver, type->target) : NULL;
    return copy;
}

const struct type *type_with_variant(struct resolver *resolver, const struct type *type,
                                     const struct type *other)
{
    if (type->form != other->form ||
        (type->form != TYPE_POINTER &&
         (type->form != TYPE_RECORD || (other->name == type->name && other->body == type->body))))
        return type;
    struct type *both = type_new(resolver, *type);
    if (type->form == TYPE_POINTER) {
        both->target = type_with_variant(resolver, type->target, other->target);
    } else {
        struct type *rest = type_new(resolver, *other);
        rest->variant = type->variant;
        both->variant = rest;
    }
    return both;
}

const struct type *type_of_scope(struct resolver *resolver, struct scope *record)
{
    if (!record->type) {
        struct type *type =
            type_new(resolver, (struct type){TYPE_RECORD, .is_enum = record->kind == KIND_ENUM,
                                             .name = record->name, .body = record,
                                             .file = record->file, .offset = record->name_offset});
        record->type = type;
        const char *qualified = file_is_cxx(record->file) ? scope_name(resolver, record) : NULL;
        size_t length = qualified ? strlen(qualified) - strlen(record->name) : 0;
        type->owner =
            qualified ? resolver_intern(
                            resolver, (struct slice){qualified, length - MIN(length, strlen("::"))})
                      : NULL;
    }
    return record->type;
}

const struct type *const *types_of_array(struct resolver *resolver, const GPtrArray *types)
{
    const struct type **list = arena_alloc(&resolver->arena, (types->len + 1) * sizeof(void *));
    for (guint i = 0; i < types->len; i++)
        list[i] = types->pdata[i];
    return list;
}

struct tokens *declaration_tokens(struct resolver *resolver, struct declaration *declaration,
                                  int *at)
{
    if (declaration->made_by && !declaration->expansion)
        find_expansion(resolver, declaration);
    *at = declaration->at;
    if (declaration->made_by)
        return declaration->expansion;
    return language_is_c_family(declaration->file->language)
               ? tokens_at(resolver, declaration->file, declaration->offset)
               : NULL;
}

/* Whether the `}` at `close` ends the body of a type, so that a declaration goes on after it. */
static int tag_of_body(struct tokens **tokens, int close)
{
    int at = partner_of_brace(tokens, close);
    for (int passed = 0; at != LOST && passed < SPECIFIERS_MAX; passed++) {
        enum token_kind kind = kind_at(*tokens, --at);
        if (token_is_tag(kind))
            return at;
        if (kind == TOKEN_CLOSE_PAREN && kind_at(*tokens, partner_of(*tokens, at) - 1) != TOKEN_END)
            at = passed == 0 && kind_at(*tokens, partner_of(*tokens, at) - 1) != TOKEN_ATTRIBUTE &&
                         !token_is_tag(kind_at(*tokens, partner_of(*tokens, at) - 2))
                     ? LOST
                     : partner_of(*tokens, at);
        else if (kind == TOKEN_END || kind == TOKEN_SEMICOLON || kind == TOKEN_ASSIGN ||
                 token_opens(kind) || token_closes(kind))
            break;
    }
    return LOST;
}

/* A macro's use needs no semicolon: `static GETTER(x)`, and after a blank line the next function.
 */
static bool follows_blank_line(struct tokens *tokens, int at)
{
    struct piece piece = token_at(tokens, at);
    if (!piece.starts_line || tokens->macro)
        return false;
    struct source *source = file_source(tokens->resolver, tokens->file);
    uint32_t end = token_at(tokens, at - 1).offset;
    return line_end_count(source_range(source, end, piece.offset - end)) > 1 &&
           kind_at(tokens, partner_of(tokens, at - 1) - 1) == TOKEN_NAME;
}

int declaration_start(struct tokens *tokens, int at)
{
    for (int open_parentheses = 0;; at--) {
        enum token_kind kind = kind_at(tokens, at - 1);
        if (kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET) {
            int open = partner_of(tokens, at - 1);
            if (open == LOST || follows_blank_line(tokens, at))
                return at;
            at = open + 1;
        } else if (kind == TOKEN_OPEN_PAREN && open_parentheses++ < 2 &&
                   (token_is_pointer(kind_at(tokens, at)) ||
                    kind_at(tokens, at + 1) == TOKEN_CLOSE_PAREN)) {
            continue; /* as in (*name) */
        } else if (kind == TOKEN_CLOSE_BRACE && kind_at(tokens, at) == TOKEN_COMMA &&
                   partner_of(tokens, at - 1) != LOST) {
            at = partner_of(tokens, at - 1) + 1; /* an earlier declarator's initialiser */
        } else if (kind == TOKEN_END || kind == TOKEN_SEMICOLON || token_opens(kind) ||
                   kind == TOKEN_CLOSE_BRACE ||
                   (kind == TOKEN_COLON && kind_at(tokens, at - 2) == TOKEN_ACCESS)) {
            return at;
        }
    }
}

bool declaration_says(struct resolver *resolver, struct declaration *declaration,
                      enum token_kind keyword)
{
    int name;
    struct tokens *tokens = declaration_tokens(resolver, declaration, &name);
    if (!tokens)
        return false;
    int start = declaration_start(tokens, name);
    /* static struct { ... } name; */
    if (kind_at(tokens, start - 1) == TOKEN_CLOSE_BRACE && declaration->kind == KIND_VARIABLE &&
        start + 2 >= name) {
        struct tokens *head = tokens;
        int tag = tag_of_body(&head, start - 1);
        if (tag != LOST) {
            tokens = head;
            name = tag;
            start = declaration_start(tokens, tag);
        }
    }
    for (int at = start; at < name && at >= start; at = token_past(tokens, at, false))
        if (kind_at(tokens, at) == keyword)
            return true;
    return false;
}

bool declaration_has_word(struct resolver *resolver, struct declaration *declaration,
                          const char *word)
{
    int name;
    struct tokens *tokens = declaration_tokens(resolver, declaration, &name);
    for (int at = tokens ? declaration_start(tokens, name) : LOST;
         tokens && !strchr("{;", *token_at(tokens, at).text); at = token_past(tokens, at, false))
        if (text_at_is(tokens, at, word))
            return true;
    return false;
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
        g_ptr_array_add(arguments, (void *)read_type(tokens, first, MIN(end, close) - 1));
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
            !type->body) {
            struct type *settled = type_new(resolver, *type);
            settled->body = declaration->body;
            type = settled;
        }
    }
    for (size_t i = 0;
         !arguments && meaning.found.count > 1 && i < MIN(meaning.found.count, VARIANTS_MAX); i++)
        if (meaning.found.items[i]->kind == KIND_TYPEDEF && type->form != TYPE_BUILT_IN)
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
    bool is_const, is_deduced;
};

static void add_built_in(struct specifiers *specifiers, const char *word)
{
    specifiers->is_deduced |= strcmp(word, "auto") == 0 || strcmp(word, "__auto_type") == 0;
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

/* Reads the specifiers that end at `last`, and start no sooner than `first`. NULL for `auto`. */
static const struct type *read_specifiers(struct tokens *tokens, int first, int last)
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
    return specifiers.is_const ? type_with_const(tokens->resolver, type, true) : type;
}

/* What a declarator makes of the type that its specifiers give: innermost first. */
struct declarator {
    enum type_form derivations[DERIVATIONS_MAX];
    unsigned count;
    int before, after; /* the tokens around it */
};

static void derive(struct declarator *declarator, enum type_form form)
{
    if (declarator->count < DERIVATIONS_MAX)
        declarator->derivations[declarator->count++] = form;
}

/* Passes the pointers that end at `declarator->before`, with any qualifiers and macros among them.
 */
static void read_pointers(struct tokens *tokens, int first, struct declarator *declarator)
{
    for (int at = declarator->before; at >= first; at--) {
        enum token_kind kind = kind_at(tokens, at);
        if (kind == TOKEN_CLOSE_PAREN &&
            kind_at(tokens, partner_of(tokens, at) - 1) == TOKEN_ATTRIBUTE)
            at = partner_of(tokens, at) - 1;
        else if (kind == TOKEN_STAR)
            derive(declarator, TYPE_POINTER);
        else if (kind != TOKEN_QUALIFIER && kind != TOKEN_NAME && !token_is_pointer(kind))
            return;
        if (token_is_pointer(kind))
            declarator->before = at - 1;
    }
}

static struct declarator read_declarator(struct tokens *tokens, int first, int before, int after,
                                         bool may_be_function)
{
    struct declarator declarator = {.before = before, .after = after};
    for (;; may_be_function = true) {
        for (enum token_kind kind;
             (kind = kind_at(tokens, declarator.after)) == TOKEN_OPEN_BRACKET ||
             (kind == TOKEN_OPEN_PAREN && may_be_function);) {
            derive(&declarator, kind == TOKEN_OPEN_PAREN ? TYPE_FUNCTION : TYPE_POINTER);
            declarator.after = token_past(tokens, declarator.after, false);
        }
        read_pointers(tokens, first, &declarator);
        /* A calling convention's macro may stand in (WINAPI *name). */
        int open = declarator.before - (declarator.before != before &&
                                        kind_at(tokens, declarator.before) == TOKEN_NAME &&
                                        kind_at(tokens, declarator.after + 1) == TOKEN_OPEN_PAREN);
        if (open < first || kind_at(tokens, open) != TOKEN_OPEN_PAREN ||
            kind_at(tokens, declarator.after) != TOKEN_CLOSE_PAREN)
            return declarator;
        declarator.before = open - 1;
        declarator.after++;
    }
}

static const struct type *apply(struct resolver *resolver, const struct declarator *declarator,
                                const struct type *type)
{
    for (unsigned i = declarator->count; i-- > 0;)
        type = type_new(resolver, (struct type){declarator->derivations[i], .target = type});
    return type;
}

const struct type *read_type(struct tokens *tokens, int first, int last)
{
    if (last < first || !resolver_enter(tokens->resolver))
        return &unknown_type;
    struct declarator declarator = {.before = last};
    while (kind_at(tokens, declarator.before) == TOKEN_CLOSE_BRACKET && declarator.before > first) {
        derive(&declarator, TYPE_POINTER);
        declarator.before = partner_of(tokens, declarator.before) - 1;
    }
    /* R(A, B) and R (*)(A, B), but not typeof(x) or a macro's use */
    int open = kind_at(tokens, declarator.before) == TOKEN_CLOSE_PAREN
                   ? partner_of(tokens, declarator.before)
                   : LOST;
    enum token_kind head = kind_at(tokens, open - 1);
    if (open > first && head != TOKEN_TYPEOF && head != TOKEN_ATTRIBUTE &&
        !(head == TOKEN_NAME && macros_named(tokens, open - 1).count)) {
        derive(&declarator, TYPE_FUNCTION);
        declarator.before = head == TOKEN_CLOSE_PAREN ? partner_of(tokens, open - 1) - 1 : open - 1;
    }
    read_pointers(tokens, first, &declarator);
    const struct type *type = read_specifiers(tokens, first, declarator.before);
    resolver_leave(tokens->resolver);
    return type ? apply(tokens->resolver, &declarator, type) : &unknown_type;
}

bool starts_type(struct tokens *tokens, int first, int last)
{
    enum token_kind kind = kind_at(tokens, first);
    if (kind == TOKEN_TYPE || kind == TOKEN_QUALIFIER || kind == TOKEN_TYPEOF ||
        kind == TOKEN_TYPENAME || token_is_tag(kind))
        return true;
    if (kind != TOKEN_NAME && kind != TOKEN_SCOPE)
        return false;
    if (token_is_pointer(kind_at(tokens, last)) || kind_at(tokens, last) == TOKEN_GREATER)
        return true;
    if (kind_at(tokens, first + 1) == TOKEN_NAME || token_is_tag(kind_at(tokens, first + 1)) ||
        kind_at(tokens, first + 1) == TOKEN_TYPE)
        return true;
    if (kind_at(tokens, last) != TOKEN_NAME || qualified_name_start(tokens, last) != first)
        return false;
    struct meaning meaning = resolve_token(tokens, last, ALL_KINDS, true);
    if (!meaning.found.count)
        return meaning.certainty == CERTAIN && g_str_has_suffix(token_at(tokens, last).text, "_t");
    return (BIT(meaning.found.items[0]->kind) & TYPE_KINDS) ||
           (meaning.found.items[0]->kind == KIND_MACRO &&
            type_named_by(tokens, last, meaning, NULL)->form == TYPE_BUILT_IN);
}

/* In `struct a *x, y;` the specifiers of y end before the first declarator. */
static int specifiers_before_comma(struct tokens **tokens, int comma)
{
    int start = declaration_start(*tokens, comma), name = LOST;
    for (int at = start; at <= comma && at >= start;
         at = token_past(*tokens, at, file_is_cxx((*tokens)->file))) {
        enum token_kind kind = kind_at(*tokens, at);
        if (kind == TOKEN_OPEN_PAREN && token_is_pointer(kind_at(*tokens, at + 1)) &&
            kind_at(*tokens, at - 1) != TOKEN_TYPEOF) {
            name = at;
            break;
        }
        if (kind == TOKEN_COMMA || kind == TOKEN_ASSIGN || kind == TOKEN_OPEN_BRACKET ||
            (kind == TOKEN_COLON && kind_at(*tokens, at + 1) == TOKEN_NUMBER) ||
            kind == TOKEN_OPEN_BRACE)
            break;
        name = kind == TOKEN_NAME ? at : name;
    }
    struct declarator first = {.before = name - 1};
    read_pointers(*tokens, LOST, &first);
    return first.before;
}

/* The type of the initialiser of `auto name`, or of the elements of its range. */
static const struct type *deduce_variable(struct tokens *tokens, int after)
{
    enum token_kind kind = kind_at(tokens, after);
    if (kind != TOKEN_ASSIGN && kind != TOKEN_COLON && kind != TOKEN_OPEN_PAREN &&
        kind != TOKEN_OPEN_BRACE)
        return &unknown_type;
    const struct type *type =
        type_of_expression(tokens, after + 1, end_of_item(tokens, after + 1, true) - 1);
    return kind == TOKEN_COLON ? type_of_elements(tokens->resolver, type) : type;
}

/* The result of `auto f(...)`: what follows its arrow, or what its first `return` gives. */
const struct type *deduce_result(struct tokens *tokens, int at)
{
    for (; kind_at(tokens, at) != TOKEN_OPEN_BRACE; at = token_past(tokens, at, false)) {
        if (kind_at(tokens, at) == TOKEN_SEMICOLON || kind_at(tokens, at) == TOKEN_END)
            return &unknown_type;
        if (kind_at(tokens, at) != TOKEN_ARROW)
            continue;
        int end = at + 1;
        while (!strchr("{;=", *token_at(tokens, end).text) &&
               !text_at_is(tokens, end, "override") && !text_at_is(tokens, end, "final"))
            end = token_past(tokens, end, true);
        return read_type(tokens, at + 1, end - 1);
    }
    for (int end = partner_of(tokens, at); at < end; at++)
        if (text_at_is(tokens, at, "return"))
            return type_of_expression(tokens, at + 1, end_of_item(tokens, at + 1, true) - 1);
    return &unknown_type;
}

/* `auto [key, value] = pair;` */
static const struct type *deduce_binding(struct tokens *tokens, int open, unsigned index)
{
    const struct type *whole = deduce_variable(tokens, partner_of(tokens, open) + 1);
    for (const struct type *const *part = whole->form == TYPE_EXTERNAL ? whole->arguments : NULL;
         part && *part; part++)
        if (index-- == 0)
            return *part;
    return &unknown_type;
}

const struct type *read_declared_type(struct tokens *tokens, int name, enum kind kind)
{
    struct resolver *resolver = tokens->resolver;
    if (kind_at(tokens, name - 1) == TOKEN_USING && kind_at(tokens, name + 1) == TOKEN_ASSIGN)
        return read_type(tokens, name + 2, end_of_item(tokens, name + 2, true) - 1);
    unsigned commas = 0;
    int around = kind == KIND_LOCAL && file_is_cxx(tokens->file) &&
                         strchr(",]=", *token_at(tokens, name + 1).text)
                     ? enclosing_bracket(tokens, name, &commas)
                     : LOST;
    if (kind_at(tokens, around) == TOKEN_OPEN_BRACKET)
        return kind_at(tokens, name + 1) == TOKEN_ASSIGN ? deduce_variable(tokens, name + 1)
                                                         : deduce_binding(tokens, around, commas);

    int after =
        kind_at(tokens, name) == TOKEN_OPERATOR_KEYWORD ? parameters_of(tokens, name) : name + 1;
    struct declarator declarator =
        read_declarator(tokens, LOST, qualified_name_start(tokens, name) - 1, after,
                        kind == KIND_FUNCTION || kind == KIND_TYPEDEF || kind == KIND_ARGUMENT);
    int last = declarator.before;
    if (kind_at(tokens, last) == TOKEN_COMMA && kind != KIND_ARGUMENT)
        last = specifiers_before_comma(&tokens, last);
    const struct type *type = read_specifiers(tokens, LOST, last);
    if (type)
        return apply(resolver, &declarator, type);
    if (kind == KIND_FUNCTION)
        return type_new(resolver, (struct type){TYPE_FUNCTION,
                                                .target = deduce_result(tokens, declarator.after)});
    type = deduce_variable(tokens, declarator.after);
    bool is_const = false;
    for (int at = last; at > last - 2; at--)
        is_const |= text_at_is(tokens, at, "const");
    bool is_reference = token_is_pointer(kind_at(tokens, last + 1));
    return declarator.count || (is_reference && !is_const)
               ? type
               : type_with_const(resolver, type, is_const);
}

static const struct type *type_of_namespace(struct resolver *resolver,
                                            struct declaration *declaration)
{
    int name;
    struct tokens *tokens =
        declaration->body ? NULL : declaration_tokens(resolver, declaration, &name);
    if (tokens && kind_at(tokens, name + 1) == TOKEN_ASSIGN)
        return read_type_name(tokens, end_of_item(tokens, name + 2, false) - 1,
                              BIT(KIND_NAMESPACE));
    const char *qualified =
        declaration->body ? scope_name(resolver, declaration->body)
                          : resolver_join(resolver, declaration_owner_name(resolver, declaration),
                                          declaration->name);
    return type_new(resolver, (struct type){TYPE_NAMESPACE, .name = qualified});
}

static const struct type *type_of_parameter(struct resolver *resolver,
                                            const struct declaration *parameter,
                                            const struct template_binding *bindings)
{
    for (; bindings; bindings = bindings->next)
        if (bindings->file == parameter->file && bindings->offset == parameter->offset)
            return bindings->type;
    return type_new(resolver, (struct type){TYPE_PARAMETER, .name = parameter->name,
                                            .file = parameter->file, .offset = parameter->offset});
}

static const struct type *read_declaration_type(struct resolver *resolver,
                                                struct declaration *declaration,
                                                const struct template_binding *bindings)
{
    if (BIT(declaration->kind) & (TAG_KINDS | BIT(KIND_INTERFACE)))
        return type_new(resolver,
                        (struct type){TYPE_RECORD, .is_enum = declaration->kind == KIND_ENUM,
                                      .name = declaration->name,
                                      .owner = file_is_cxx(declaration->file)
                                                   ? declaration_owner_name(resolver, declaration)
                                                   : NULL,
                                      .bindings = bindings, .file = declaration->file,
                                      .offset = declaration->offset});
    if (declaration->kind == KIND_NAMESPACE)
        return type_of_namespace(resolver, declaration);
    if (declaration->kind == KIND_ENUMERATOR)
        return declaration->scope && declaration->scope->kind == KIND_ENUM
                   ? type_of_scope(resolver, declaration->scope)
                   : type_built_in(resolver, "int");
    int name;
    struct tokens *tokens =
        declaration->kind == KIND_MACRO || (declaration->is_inferred && !declaration->made_by)
            ? NULL
            : declaration_tokens(resolver, declaration, &name);
    /* A macro's parameter may be anything. */
    if (!tokens || (tokens->is_directive && declaration->kind == KIND_ARGUMENT))
        return &unknown_type;
    enum token_kind before =
        kind_at(tokens, name - 1 - (kind_at(tokens, name - 1) == TOKEN_ELLIPSIS));
    if (declaration->kind == KIND_TYPEDEF && declaration->is_local &&
        (before == TOKEN_CLASS || before == TOKEN_TYPENAME))
        return type_of_parameter(resolver, declaration, bindings);
    const struct template_binding *outer = tokens->bindings;
    tokens->bindings = bindings;
    const struct type *type = read_declared_type(tokens, name, declaration->kind);
    tokens->bindings = outer;
    return type;
}

const struct type *declaration_type(struct resolver *resolver, struct declaration *declaration,
                                    const struct template_binding *bindings)
{
    if (declaration->type && !bindings)
        return declaration->type;
    /* `typedef struct a a;` in C++, and `auto x = f(x);`, would otherwise never end. */
    if (declaration->times_being_read > (bindings ? 3 : 0) || !resolver_enter(resolver))
        return &unknown_type;
    declaration->times_being_read++;
    const struct type *type = read_declaration_type(resolver, declaration, bindings);
    declaration->times_being_read--;
    resolver_leave(resolver);
    if (!bindings && resolver->steps_left)
        declaration->type = type;
    return type;
}
