/* What a token means, by its place in the syntax. */
#include "resolve/c/rules.h"

#define SCOPE_KINDS (TYPE_KINDS | BIT(KIND_NAMESPACE))

/* Whether the token at `at` is the one that is asked about, where only some members matter. */
static bool is_sought_member(struct tokens *tokens, int at)
{
    const struct resolver *resolver = tokens->resolver;
    return resolver->owners && token_at(tokens, at).offset == resolver->origin_offset &&
           token_at(tokens, at).file == resolver->origin;
}

struct meaning lookup_selected(struct tokens *tokens, int at, const struct type *record,
                               uint64_t kinds)
{
    struct resolver *resolver = tokens->resolver;
    const char *name = token_at(tokens, at).text;
    /* A C type that nothing declares may be a typedef that a macro makes. */
    struct declarations made =
        record->form == TYPE_EXTERNAL && !record->owner && !record->arguments
            ? made_declarations(resolver, record->name, resolver->empty, NULL, 0, false)
            : (struct declarations){0};
    if (made.count && made.items[0]->kind == KIND_TYPEDEF) {
        for (record = declaration_type(resolver, made.items[0], NULL);
             record->form == TYPE_POINTER;)
            record = record->target;
    }
    /* Finding the body of a struct is most of the cost of a long list of references. */
    if (is_sought_member(tokens, at) && record->form == TYPE_RECORD && !record->owner &&
        *record->name && !record->variant && !g_strv_contains(resolver->owners, record->name))
        return (struct meaning){0};
    struct meaning meaning = lookup_member(resolver, record, name, kinds, true);
    if (meaning.found.count || (record->form == TYPE_EXTERNAL && record->owner))
        return meaning;
    /* #define sk_family __sk_common.skc_family */
    struct declarations macros = macros_named(tokens, at);
    if (record->form != TYPE_RECORD ||
        !*record_bodies(resolver, record, name, &(enum certainty){0})) {
        struct name_use use = {tokens->file, tokens->offset, name, .kinds = BIT(KIND_MACRO),
                               .is_brief = true};
        macros = keep_included(resolver, &use, macros);
    }
    if (macros.count)
        return (struct meaning){.found = macros, .receiver = record};
    /* A class that lacks the member was misread, or is not the right one. */
    if (record->form == TYPE_RECORD && !meaning.type && meaning.certainty == CERTAIN &&
        !meaning.has_external_base && *record_bodies(resolver, record, name, &(enum certainty){0}))
        meaning.certainty = OPEN;
    return meaning;
}

static struct meaning resolve_member(struct tokens *tokens, int at, int selector)
{
    const struct type *record =
        kind_at(tokens, selector) == TOKEN_DOT       ? designated_record(tokens, selector)
        : language_is_dynasm(tokens->file->language) ? dynasm_receiver(tokens, selector)
                                                     : NULL;
    if (!record) {
        record = type_ending_at(tokens, selector - 1);
        record = kind_at(tokens, selector) == TOKEN_ARROW
                     ? type_behind_arrow(tokens->resolver, record)
                     : record;
    }
    struct resolver *resolver = tokens->resolver;
    struct meaning meaning = lookup_selected(tokens, at, record, MEMBER_KINDS);
    /* The body of a class may include a list, whose entries a macro turns into members. */
    struct declarations made =
        meaning.certainty == OPEN && record->form == TYPE_RECORD && resolver->may_search_macros
            ? made_declarations(resolver, token_at(tokens, at).text, record->name, NULL, 0, false)
            : (struct declarations){0};
    KEEP_DECLARATIONS(resolver, each, made,
                      *record->name && g_str_has_suffix(each->owner_name, record->name));
    if (made.count)
        return (struct meaning){.found = made, .receiver = record};
    struct declaration *field =
        meaning.certainty == OPEN && record->form == TYPE_UNKNOWN && !meaning.found.count
            ? field_of_macro_use(tokens, at)
            : NULL;
    return field ? (struct meaning){LIKELY, declarations_of_one(resolver, field),
                                    .is_any_member_possible = true}
                 : meaning;
}

/* Whether the arrow at `at` is that of `auto f() -> T` or of `[](int) -> T`. */
static bool is_trailing_result(struct tokens *tokens, int at)
{
    if (kind_at(tokens, at) != TOKEN_ARROW || !file_is_cxx(tokens->file))
        return false;
    enum token_kind before = kind_at(tokens, at - 1);
    if (before != TOKEN_CLOSE_PAREN)
        return before == TOKEN_QUALIFIER || before == TOKEN_SPECIFIER || before == TOKEN_NOEXCEPT;
    int head = partner_of(tokens, at - 1) - 1;
    if (kind_at(tokens, head) == TOKEN_CLOSE_BRACKET)
        return kind_at(tokens, partner_of(tokens, head) - 1) != TOKEN_NAME;
    return text_at_is(tokens, qualified_name_start(tokens, head) - 1, "auto");
}

/* Adds the functions in the namespaces of a call's arguments. */
static void add_by_arguments(struct tokens *tokens, int at, int open, struct meaning *meaning)
{
    struct resolver *resolver = tokens->resolver;
    struct name_use use = {tokens->file, tokens->offset, token_at(tokens, at).text,
                           BIT(KIND_FUNCTION), .is_called = true};
    const struct declaration *first = meaning->found.count ? meaning->found.items[0] : NULL;
    if (meaning->receiver || qualified_name_start(tokens, at) != at || !first ||
        first->kind != KIND_FUNCTION || scope_is_record(first->scope))
        return;
    struct declarations elsewhere = declarations_named(resolver, use.name, DEFINITIONS, NULL);
    KEEP_DECLARATIONS(resolver, each, elsewhere,
                      each->kind == KIND_FUNCTION && each->scope &&
                          each->scope->kind == KIND_NAMESPACE &&
                          scope_name(resolver, each->scope) != scope_name(resolver, first->scope));
    for (int start = open + 1, end;
         elsewhere.count && start > open && start < partner_of(tokens, open); start = end + 1) {
        end = end_of_item(tokens, start, true);
        const struct type *type = type_of_expression(tokens, start, end - 1);
        type = type->form == TYPE_POINTER ? type->target : type;
        struct declarations its_own = elsewhere;
        KEEP_DECLARATIONS(resolver, each, its_own,
                          type->form == TYPE_RECORD &&
                              scope_name(resolver, each->scope) == type->owner);
        if (its_own.count)
            meaning->found = declarations_unite(
                resolver, meaning->certainty == CERTAIN ? meaning->found : (struct declarations){0},
                lookup_in(resolver, &(struct type){TYPE_NAMESPACE, .name = type->owner}, &use)
                    .found);
        meaning->certainty = its_own.count ? CERTAIN : meaning->certainty;
    }
}

static uint64_t kinds_by_syntax(struct tokens *tokens, int at, int start)
{
    bool is_cxx = file_is_cxx(tokens->file);
    int next = token_past(tokens, at, is_cxx);
    enum token_kind before = kind_at(tokens, start - 1), after = kind_at(tokens, next);
    if (after == TOKEN_SCOPE && is_cxx &&
        !(token_at(tokens, next).is_spaced && !token_at(tokens, next + 1).is_spaced))
        return SCOPE_KINDS | BIT(KIND_MACRO);
    if (token_is_tag(before))
        return after == TOKEN_NAME && kind_at(tokens, at + 2) == TOKEN_OPEN_BRACE ? BIT(KIND_MACRO)
                                                                                  : TAG_KINDS;
    if (before == TOKEN_NAMESPACE)
        return BIT(KIND_NAMESPACE);
    uint64_t kinds = ALL_KINDS & ~(is_cxx ? BIT(KIND_NAMESPACE) : TAG_KINDS | BIT(KIND_NAMESPACE));
    /* Only a type or a macro can stand before another name. */
    if (after == TOKEN_NAME || before == TOKEN_NEW || before == TOKEN_TYPENAME ||
        (before == TOKEN_QUALIFIER && after != TOKEN_OPEN_PAREN && is_cxx))
        return kinds & (TYPE_KINDS | BIT(KIND_MACRO));
    return is_cxx && kind_at(tokens, start - 3) == TOKEN_NAMESPACE && before == TOKEN_ASSIGN
               ? BIT(KIND_NAMESPACE)
               : kinds;
}

/* What a macro makes is looked for only where nothing that is written is sure to be meant. */
static struct meaning or_made(struct tokens *tokens, const struct name_use *use,
                              const struct type *owner, struct meaning meaning)
{
    struct resolver *resolver = tokens->resolver;
    bool is_settled = meaning.found.count && meaning.certainty == CERTAIN &&
                      !(resolver->may_search_macros && !use->wants_only_type &&
                        is_defined_apart(resolver, use, meaning.found));
    bool may_be_local = !owner && !use->is_called && (use->kinds & BIT(KIND_LOCAL)) &&
                        (!is_settled || meaning.found.items[0]->kind == KIND_VARIABLE);
    if ((is_settled && !may_be_local) || tokens->is_directive || use->kinds == BIT(KIND_MACRO) ||
        (owner && (owner->form == TYPE_EXTERNAL || meaning.type)))
        return meaning;
    struct declarations made = {0};
    if (may_be_local && feeds_macro_in_function(resolver, use))
        made =
            made_declarations(resolver, use->name, resolver->empty, use->file, use->offset, true);
    if (!made.count && !is_settled && resolver->may_search_macros) {
        made = made_declarations(
            resolver, use->name,
            owner && owner->form == TYPE_RECORD ? owner->name : resolver->empty, NULL, 0, false);
        KEEP_DECLARATIONS(resolver, each, made, BIT(each->kind) & use->kinds);
        if (made.count > 1 && !owner)
            PREFER_DECLARATIONS(resolver, each, made, each->file == use->file);
        if (made.count > 1 && !owner && file_is_cxx(use->file))
            PREFER_DECLARATIONS(
                resolver, each, made,
                g_str_has_prefix(scope_name(resolver, scope_at(resolver, use->file, use->offset)),
                                 each->owner_name));
        if (made.count > 1 && made.items[0]->file != use->file) {
            struct declarations included = keep_included(resolver, use, made);
            made = included.count ? included : made;
        }
    }
    if (made.count || meaning.found.count || owner || !use->is_called)
        return made.count ? (struct meaning){.found = made} : meaning;
    /* HANDLER(name) { ... } may define `name`, whatever the macro is. */
    struct declarations heads = file_name(resolver, use->file, use->name)->declarations;
    KEEP_DECLARATIONS(resolver, each, heads, each->is_inferred);
    return heads.count ? (struct meaning){LIKELY, .found = heads} : meaning;
}

/* The arguments that choose among the overloads of the name at `at`, or LOST. */
static int arguments_of(struct tokens *tokens, int at)
{
    int next = token_past(tokens, at, file_is_cxx(tokens->file));
    return kind_at(tokens, next) == TOKEN_OPEN_PAREN ? next : LOST;
}

static struct meaning resolve_qualified(struct tokens *tokens, int at, int scope,
                                        const struct name_use *use)
{
    bool is_global = qualified_name_start(tokens, at) == scope;
    const struct type *owner =
        is_global ? type_new(tokens->resolver, (struct type){.form = TYPE_NAMESPACE})
                  : read_type_name(tokens, scope - 1, SCOPE_KINDS);
    if (is_global && kind_at(tokens, scope - 1) == TOKEN_CLOSE_PAREN &&
        kind_at(tokens, partner_of(tokens, scope - 1) - 1) == TOKEN_TYPEOF)
        owner = read_type(tokens, partner_of(tokens, scope - 1) - 1, scope - 1);
    struct meaning meaning = or_made(tokens, use, owner, lookup_in(tokens->resolver, owner, use));
    /* The index lacks a namespace that a macro opens, and a class whose header is missing. */
    if (owner->form == TYPE_EXTERNAL && !owner->owner && !owner->arguments &&
        strcmp(owner->name, "std") != 0) {
        struct declarations found =
            lookup_in(tokens->resolver, &(struct type){TYPE_NAMESPACE, .name = owner->name}, use)
                .found;
        if (found.count && !*found.items[0]->qualifier)
            found = keep_included(tokens->resolver, use, found);
        meaning = found.count ? (struct meaning){*found.items[0]->qualifier ? CERTAIN : LIKELY,
                                                 .found = found}
                              : meaning;
    }
    meaning.receiver = owner->form == TYPE_EXTERNAL && owner->arguments ? owner : NULL;
    if (!meaning.found.count && owner->form == TYPE_RECORD && !meaning.type)
        meaning.certainty = OPEN;
    return meaning;
}

static struct meaning within_template(struct tokens *tokens, int at, const struct name_use *use,
                                      struct meaning meaning)
{
    struct resolver *resolver = tokens->resolver;
    struct declaration *first = meaning.found.items[0];
    /* Inside a specialisation, its name with arguments means the template again. */
    if (meaning.found.count == 1 && scope_is_record(first->body) &&
        kind_at(tokens, at + 1) == TOKEN_LESS && specialisation_head(resolver, first->body))
        meaning.found = keep_included(
            resolver, use, record_definitions(resolver, declaration_type(resolver, first, NULL)));
    /* A member of the template that is being read has the same arguments. */
    if (!meaning.bindings && scope_is_record(first->scope))
        meaning.bindings = tokens->bindings;
    return meaning;
}

/* Whether the name at `at` is an argument in a file such as opcodes.def, whose includers each
 * define the macro in their own way. */
static bool is_in_included_list(struct tokens *tokens, int at)
{
    struct piece name = token_at(tokens, at);
    const struct hit *hit = tokens->macro || !path_is_included_text(tokens->file->indexed.path)
                                ? NULL
                                : file_hit_at(tokens->resolver, name.file, name.text, name.offset);
    return hit && hit->feeds_macro;
}

static struct meaning resolve_unqualified(struct tokens *tokens, int at, struct name_use use)
{
    struct resolver *resolver = tokens->resolver;
    use.in_variable = qualified_variable_before(tokens, at);
    struct meaning meaning = or_made(tokens, &use, NULL, lookup_unqualified(resolver, &use));
    meaning = meaning.found.count ? within_template(tokens, at, &use, meaning) : meaning;
    if (tokens->is_directive && may_be_hidden(tokens, use.name, &meaning))
        return (struct meaning){LIKELY, .found = use.wants_only_type ? (struct declarations){0}
                                                                     : meaning.found};
    /* struct NAME, where NAME is a macro */
    if (!meaning.found.count && use.kinds == TAG_KINDS)
        meaning.found = macros_named(tokens, at);
    /* A macro's body is expanded elsewhere, perhaps in a class. So are the rows of a list. */
    if (!meaning.found.count && (use.kinds & BIT(KIND_MEMBER)) &&
        ((tokens->is_directive && file_is_cxx(tokens->file)) || is_in_included_list(tokens, at)))
        meaning.certainty = OPEN;
    return meaning;
}

static struct meaning resolve_name(struct tokens *tokens, int at, uint64_t kinds,
                                   bool wants_only_type)
{
    struct resolver *resolver = tokens->resolver;
    struct piece name = token_at(tokens, at);
    int before = at - 1 - (kind_at(tokens, at - 1) == TOKEN_TEMPLATE);
    bool is_owner = kind_at(tokens, at + 1) == TOKEN_SCOPE;
    if (token_selects_member(kind_at(tokens, before)) && !is_owner &&
        !is_trailing_result(tokens, before))
        return resolve_member(tokens, at, before);
    if (at == 0 && tokens->receiver)
        return lookup_selected(tokens, at, tokens->receiver, MEMBER_KINDS);
    const struct type *designated = old_designated_record(tokens, at);
    if (designated)
        return lookup_selected(tokens, at, designated, MEMBER_KINDS);

    struct meaning meaning = {0};
    const struct hit *hit =
        name.origin || !name.file ? NULL : file_hit_at(resolver, name.file, name.text, name.offset);
    bool is_bound = hit && hit->binding != NONE;
    bool is_parameter = is_bound && tokens->is_directive;
    /* The parser binds `list` in container_of(p, struct s, list) to any local of that name. */
    if (!is_parameter && !(is_bound && wants_only_type && kind_at(tokens, at + 1) == TOKEN_ARROW) &&
        resolve_as_argument(tokens, at, &meaning))
        return meaning;
    /* In C, a name that is neither selected nor a macro's argument cannot be a member. */
    if (is_sought_member(tokens, at) && !file_is_cxx(tokens->file))
        return (struct meaning){0};
    if (is_bound)
        return (struct meaning){
            .found = wants_only_type
                         ? locals_bound_to(resolver, name, hit->binding)
                         : declarations_of_one(resolver, declaration_at(resolver, name.file,
                                                                        name.text, hit->binding))};
    if (name.origin || tokens->is_directive) {
        meaning = resolve_in_body(tokens, at);
        meaning.found = declarations_of_one(
            resolver, meaning.is_in_body || kind_at(tokens, before) == TOKEN_SCOPE ||
                              token_is_tag(kind_at(tokens, before))
                          ? NULL
                          : local_in_sight(tokens, name.text));
        if (meaning.is_in_body || meaning.found.count)
            return meaning;
    }

    int start = qualified_name_start(tokens, at);
    const struct type *parameter = wants_only_type && start == at && (kinds & BIT(KIND_ARGUMENT))
                                       ? made_parameter_type(tokens, name.text)
                                       : NULL;
    if (parameter)
        return (struct meaning){.type = parameter, .receiver = &unknown_type, .is_in_body = true};
    struct name_use use = {tokens->file,
                           tokens->offset,
                           name.text,
                           kinds & kinds_by_syntax(tokens, at, start),
                           arguments_of(tokens, at) != LOST,
                           .wants_only_type = wants_only_type,
                           .is_brief = wants_only_type && tokens->is_directive};
    if (name.origin && is_inside_macro(tokens, name.text))
        use.kinds &= ~BIT(KIND_MACRO);
    if (start < at)
        return resolve_qualified(tokens, at, before, &use);
    return resolve_unqualified(tokens, at, use);
}

struct meaning resolve_token(struct tokens *tokens, int at, uint64_t kinds, bool wants_only_type)
{
    if (!resolver_enter(tokens->resolver))
        return (struct meaning){.certainty = OPEN};
    struct meaning meaning = resolve_name(tokens, at, kinds, wants_only_type);
    int open = file_is_cxx(tokens->file) ? arguments_of(tokens, at) : LOST;
    if (open != LOST)
        add_by_arguments(tokens, at, open, &meaning);
    if (open > at + 1 && meaning.found.count > 1)
        PREFER_DECLARATIONS(tokens->resolver, each, meaning.found,
                            declaration_says(tokens->resolver, each, TOKEN_TEMPLATE));
    if (file_is_cxx(tokens->file))
        choose_overload(tokens, open, &meaning);
    resolver_leave(tokens->resolver);
    return meaning;
}
