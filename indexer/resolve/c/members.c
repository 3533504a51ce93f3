/* The inside of classes: their bodies, members and bases. */
#include "resolve/c/rules.h"

static const struct type *const no_types[] = {NULL};

bool enum_is_scoped(struct resolver *resolver, struct scope *scope)
{
    static const char question;
    enum {
        UNREAD,
        PLAIN,
        SCOPED
    } *known = resolver_memo(resolver, &question, scope, NULL, 0, sizeof *known);
    if (*known == UNREAD) {
        enum token_kind before =
            file_is_cxx(scope->file)
                ? kind_at(tokens_at(resolver, scope->file, scope->name_offset), -1)
                : TOKEN_ENUM;
        *known = before == TOKEN_CLASS || before == TOKEN_STRUCT ? SCOPED : PLAIN;
    }
    return *known == SCOPED;
}

/* Whether only unnamed members, such as `union { ... };`, and plain enums lie between a declaration
 * and the body of `record`. */
static bool is_direct_member(struct resolver *resolver, const struct scope *record,
                             const struct declaration *member)
{
    const struct brace *brace = brace_around(resolver, member->file, member->offset);
    for (; brace; brace = brace_outer(member->file, brace)) {
        const struct brace *outer = brace_outer(member->file, brace);
        if (!outer || outer->open < record->start)
            return true;
        struct tokens *tokens =
            tokens_at(resolver, member->file, brace->close == NONE ? brace->open : brace->close);
        int after = 1;
        while (kind_at(tokens, after) == TOKEN_ATTRIBUTE ||
               (kind_at(tokens, after) == TOKEN_NAME &&
                !declaration_at(resolver, member->file, token_at(tokens, after).text,
                                token_at(tokens, after).offset)))
            after = kind_at(tokens, after + 1) == TOKEN_OPEN_PAREN
                        ? token_past(tokens, after + 1, false)
                        : after + 1;
        if (member->kind != KIND_ENUMERATOR && kind_at(tokens, after) != TOKEN_SEMICOLON)
            return false;
    }
    return true;
}

static bool is_written_in(struct resolver *resolver, const struct scope *record,
                          const struct declaration *member)
{
    struct scope *scope = member->scope;
    if (scope != record && scope && scope->kind == KIND_ENUM && !enum_is_scoped(resolver, scope))
        scope = scope->outer;
    /* The index has no scope for a struct without a name. */
    return scope == record || (record->is_transparent && scope == record->outer);
}

static struct declarations own_members(struct resolver *resolver, struct scope *record,
                                       const char *name, uint64_t kinds)
{
    struct declarations all = record->expansion
                                  ? (struct declarations){0}
                                  : file_name(resolver, record->file, name)->declarations;
    size_t first = 0, end = all.count;
    for (size_t high = end; first < high;) {
        size_t middle = first + (high - first) / 2;
        if (all.items[middle]->offset < record->start)
            first = middle + 1;
        else
            high = middle;
    }
    for (end = first; end < all.count && all.items[end]->offset < record->end;)
        end++;
    struct declarations found = {end > first ? all.items + first : NULL, end - first};
    KEEP_DECLARATIONS(
        resolver, each, found,
        (BIT(each->kind) & kinds) && each->kind != KIND_MACRO && each->body != record &&
            !declaration_is_constructor(each) && is_written_in(resolver, record, each) &&
            !(each->kind == KIND_FUNCTION && declaration_says(resolver, each, TOKEN_FRIEND)));
    if (found.count > 1 && found.items[0]->kind == KIND_MEMBER)
        PREFER_DECLARATIONS(resolver, each, found, is_direct_member(resolver, record, each));
    PREFER_DECLARATIONS(resolver, each, found, !(BIT(each->kind) & TAG_KINDS));
    return found;
}

struct declarations record_members(struct resolver *resolver, struct scope *record)
{
    static const char question;
    struct declarations *known = resolver_memo(resolver, &question, record, NULL, 0, sizeof *known);
    if (known->items || record->expansion)
        return record->expansion ? made_members(resolver, record) : *known;
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    const piece_vector *names = file_outline(resolver, record->file);
    VECTOR_FOREACH_BETWEEN (struct piece, name, names, offset, record->start, record->end) {
        struct declaration *member =
            declaration_at(resolver, record->file, name->text, name->offset);
        if (member && !member->is_local && member->kind != KIND_MACRO && member->body != record &&
            is_written_in(resolver, record, member) && is_direct_member(resolver, record, member))
            g_ptr_array_add(members, member);
    }
    return *known = declarations_of_array(resolver, members);
}

struct declarations record_definitions(struct resolver *resolver, const struct type *type)
{
    static const char question;
    struct declarations *known =
        resolver_memo(resolver, &question, type->name, type->owner, 0, sizeof *known);
    if (known->items)
        return *known;
    struct declarations list = declarations_named(resolver, type->name, DEFINITIONS, NULL);
    KEEP_DECLARATIONS(resolver, each, list,
                      (BIT(each->kind) & (TAG_KINDS | BIT(KIND_INTERFACE))) && each->body &&
                          language_is_c_family(each->file->language) &&
                          (!type->owner || !file_is_cxx(each->file) ||
                           declaration_owner_name(resolver, each) == type->owner) &&
                          (type->owner || !file_is_cxx(each->file) || !each->scope ||
                           each->scope->kind != KIND_NAMESPACE));
    return *known = list;
}

/* The definitions of a C++ class. It is unsure only where a specialisation that the arguments do
 * not rule out has the member. */
static struct declarations choose_by_arguments(struct resolver *resolver, const struct type *type,
                                               const char *member, bool *is_unsure)
{
    struct template_choice choice = choose_specialisation(resolver, type);
    KEEP_DECLARATIONS(resolver, each, choice.rivals,
                      member && own_members(resolver, each->body, member, ALL_KINDS).count);
    *is_unsure = choice.rivals.count > 0;
    if (*is_unsure)
        KEEP_DECLARATIONS(resolver, each, choice.chosen,
                          own_members(resolver, each->body, member, ALL_KINDS).count ||
                              *record_bases(resolver, each->body, NULL));
    return choice.chosen.count && choice.rivals.count > VARIANTS_MAX
               ? choice.chosen
               : declarations_unite(resolver, choice.chosen, choice.rivals);
}

static struct meaning choose_definition(struct resolver *resolver, const struct type *type,
                                        const char *member)
{
    struct name_use use = {type->file, type->offset, type->name, .kinds = TAG_KINDS,
                           .needs_body = true};
    struct declarations aliases = type->owner
                                      ? (struct declarations){0}
                                      : declarations_named(resolver, type->name, DEFINITIONS, NULL);
    KEEP_DECLARATIONS(resolver, each, aliases,
                      macro_alias(resolver, each) && macro_alias(resolver, each) != type->name);
    bool is_unsure = false;
    struct declarations list = type->owner ? choose_by_arguments(resolver, type, member, &is_unsure)
                                           : record_definitions(resolver, type);
    /* #define rcu_head callback_head */
    aliases = list.count ? keep_included(resolver, &use, aliases) : aliases;
    if (aliases.count && !keep_included(resolver, &use, list).count) {
        use.name = macro_alias(resolver, aliases.items[0]);
        list = record_definitions(resolver, &(struct type){.name = use.name});
    }
    KEEP_DECLARATIONS(resolver, each, list, declaration_is_in_sight(resolver, each, &use));
    /* The code compiles, so in C the right one has the member. */
    if (list.count > 1 && member && !file_is_cxx(list.items[0]->file)) {
        struct declarations own = list;
        KEEP_DECLARATIONS(resolver, each, own,
                          each->file == resolver->origin || each->file == type->file);
        if (own.count && is_in_unit(own.items[0]))
            list = own;
        if (!own.count)
            PREFER_DECLARATIONS(resolver, each, list,
                                own_members(resolver, each->body, member, MEMBER_KINDS).count);
    }
    if (list.count > 1)
        list = keep_innermost(resolver, &use, list);

    struct meaning meaning = choose_visible(resolver, &use, list);
    /* A header may only declare the struct that its includers define, each in its own way. */
    if ((meaning.certainty != CERTAIN || !meaning.found.count) && resolver->origin &&
        resolver->origin != type->file) {
        use.file = resolver->origin;
        use.offset = NONE - 1;
        struct meaning from_origin = choose_visible(resolver, &use, list);
        meaning = from_origin.found.count ? from_origin : meaning;
    }
    if (is_unsure)
        meaning.certainty = LIKELY;
    return meaning;
}

struct scope **record_bodies(struct resolver *resolver, const struct type *type, const char *member,
                             enum certainty *certainty)
{
    static const char question;
    struct {
        struct scope **bodies;
        enum certainty certainty;
    } *known = resolver_memo(resolver, &question, type, type->body ? NULL : resolver->origin,
                             type->body ? 0 : (uintptr_t)member, sizeof *known);
    if (!known->bodies) {
        known->bodies = arena_alloc(&resolver->arena, 2 * sizeof(void *));
        known->bodies[0] = type->body;
        struct meaning meaning =
            type->body ? (struct meaning){0} : choose_definition(resolver, type, member);
        if (!type->body && !meaning.found.count)
            meaning.found = made_records(resolver, type);
        if (meaning.found.count)
            known->bodies =
                arena_alloc(&resolver->arena, (meaning.found.count + 1) * sizeof(void *));
        for (size_t i = 0; i < meaning.found.count; i++)
            known->bodies[i] = meaning.found.items[i]->body;
        known->certainty = meaning.certainty;
    }
    *certainty = known->certainty;
    return known->bodies;
}

struct scope *record_body(struct resolver *resolver, const struct type *type)
{
    return type->form == TYPE_RECORD ? *record_bodies(resolver, type, NULL, &(enum certainty){0})
                                     : NULL;
}

struct declaration *declaration_of_body(struct resolver *resolver, const struct scope *body)
{
    return body && !body->expansion
               ? declaration_at(resolver, body->file, body->name, body->name_offset)
               : NULL;
}

struct tokens *record_head(struct resolver *resolver, const struct scope *record)
{
    bool has_head = file_is_cxx(record->file) && !record->expansion && !record->is_transparent &&
                    record->name_offset < record->end;
    return has_head ? tokens_at(resolver, record->file, record->name_offset) : NULL;
}

const struct type *const *record_bases(struct resolver *resolver, struct scope *record,
                                       const struct template_binding *bindings)
{
    if (record->is_reading_bases || (record->bases && (!bindings || !*record->bases)))
        return record->is_reading_bases ? no_types : record->bases;
    struct tokens *tokens = record->kind == KIND_ENUM ? NULL : record_head(resolver, record);
    if (!tokens)
        return record->bases = no_types;
    tokens->bindings = bindings;
    int at = 0;
    while (kind_at(tokens, at) != TOKEN_COLON && kind_at(tokens, at) != TOKEN_OPEN_BRACE &&
           kind_at(tokens, at) != TOKEN_END)
        at = token_past(tokens, at, true);

    /* The bases' names are looked up inside the class, which must not ask for its bases. */
    record->is_reading_bases = true;
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    while (kind_at(tokens, at) == TOKEN_COLON || kind_at(tokens, at) == TOKEN_COMMA) {
        int first = ++at;
        while (kind_at(tokens, at) != TOKEN_COMMA && kind_at(tokens, at) != TOKEN_OPEN_BRACE &&
               kind_at(tokens, at) != TOKEN_END)
            at = token_past(tokens, at, true);
        g_ptr_array_add(bases, (void *)read_type(tokens, first, at - 1));
    }
    record->is_reading_bases = false;
    const struct type *const *list = types_of_array(resolver, bases);
    if (!bindings)
        record->bases = list;
    return list;
}

/* `using Base::f;` puts the overloads of a base beside the class's own. */
static bool names_inherited(struct resolver *resolver, struct scope *record, const char *name)
{
    return file_is_cxx(record->file) && !record->expansion &&
           class_uses_name(resolver, record, name);
}

static struct meaning lookup_in_body(struct resolver *resolver, struct scope *record,
                                     const struct type *type, const char *name, uint64_t kinds,
                                     bool includes_made)
{
    struct meaning meaning = {.found = own_members(resolver, record, name, kinds)};
    if (!meaning.found.count && (includes_made || record->expansion)) {
        meaning.found = made_members(resolver, record);
        KEEP_DECLARATIONS(resolver, each, meaning.found,
                          each->name == name && (BIT(each->kind) & kinds));
    }
    if (!meaning.found.count && includes_made && (kinds & BIT(KIND_ENUMERATOR)))
        meaning.found = enumerators_used_by(resolver, record, name);
    /* Inside a class, and in those derived from it, its own name means the class. */
    if (!meaning.found.count && name == record->name && (kinds & TAG_KINDS) &&
        file_is_cxx(record->file) && !record->expansion)
        meaning.found = declarations_of_one(
            resolver, declaration_at(resolver, record->file, name, record->name_offset));
    bool is_settled = meaning.found.count && (meaning.found.items[0]->kind != KIND_FUNCTION ||
                                              !names_inherited(resolver, record, name));
    if (!meaning.found.count && !*record_bases(resolver, record, NULL))
        return meaning;
    meaning.bindings = bind_record(resolver, record, type);
    struct meaning first = {0}; /* that a base has */
    for (const struct type *const *base =
             is_settled ? no_types : record_bases(resolver, record, meaning.bindings);
         *base; base++) {
        struct meaning inherited = lookup_member(resolver, *base, name, kinds, includes_made);
        if (inherited.found.count && meaning.found.count)
            meaning.found = declarations_unite(resolver, meaning.found, inherited.found);
        else if (inherited.found.count && !first.found.count)
            first = inherited;
        else if (inherited.found.count && inherited.found.items[0] != first.found.items[0])
            first = (struct meaning){LIKELY, first.found,
                                     declarations_unite(resolver, first.found, inherited.found),
                                     .bindings = first.bindings};
        else if (!meaning.found.count && meaning.certainty != OPEN)
            meaning = (struct meaning){
                inherited.certainty, .bindings = meaning.bindings, .type = inherited.type,
                .has_external_base = meaning.has_external_base || inherited.has_external_base};
    }
    return first.found.count ? first : meaning;
}

struct meaning lookup_member(struct resolver *resolver, const struct type *type, const char *name,
                             uint64_t kinds, bool includes_made)
{
    /* A class from a header that is missing may derive from one of the tree. */
    bool is_mystery = !type->owner && !type->arguments && g_ascii_isupper(*type->name) &&
                      resolver->origin && file_is_cxx(resolver->origin);
    if (type->form == TYPE_EXTERNAL && !is_mystery)
        return (struct meaning){.type = library_member(resolver, type, name),
                                .receiver = type,
                                .has_external_base = true};
    if (type->form != TYPE_RECORD || !resolver_enter(resolver))
        return (struct meaning){.certainty = OPEN};
    enum certainty certainty;
    struct meaning meaning = {0};
    struct scope **bodies = record_bodies(resolver, type, name, &certainty);
    /* Expanding the macros of a body is slow, and seldom needed. */
    for (int pass = 0; pass <= includes_made && !meaning.found.count; pass++) {
        for (struct scope **body = bodies; *body; body++) {
            struct meaning one = lookup_in_body(resolver, *body, type, name, kinds, pass);
            if (!meaning.found.count)
                meaning = one;
            else
                meaning.found = declarations_unite(resolver, meaning.found, one.found);
        }
    }
    struct meaning elsewhere =
        type->variant ? lookup_member(resolver, type->variant, name, kinds, includes_made)
                      : (struct meaning){0};
    meaning.certainty =
        meaning.found.count || !elsewhere.found.count ? meaning.certainty : elsewhere.certainty;
    meaning.found = declarations_unite(resolver, meaning.found, elsewhere.found);
    /* A struct that is named but nowhere defined is the system's. One that lacks the member was
     * misread, or is not the right one. */
    if (!meaning.found.count && *bodies && !file_is_cxx((*bodies)->file) &&
        !(resolver->origin && file_is_cxx(resolver->origin)))
        meaning.certainty = OPEN;
    /* One that the tree declares and never defines stands for another, by a macro or a cast. */
    if (!meaning.found.count && !*bodies &&
        declarations_named(resolver, type->name, DEFINITIONS, NULL).count)
        meaning.certainty = OPEN;
    if (meaning.found.count && (certainty != CERTAIN || type->is_unsure))
        meaning.certainty = LIKELY;
    meaning.is_any_member_possible = meaning.certainty == LIKELY && !meaning.possible.count;
    meaning.receiver = type;
    resolver_leave(resolver);
    return meaning;
}
