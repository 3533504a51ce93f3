/* The arguments of templates: which parameters they bind, and which specialisation they choose. */
#include "resolve/c/rules.h"

#include "preproc/conditions.h"

enum { SPECIALISATIONS_READ_MAX = 16 }; /* for one use */

enum match { MATCHES_NOT, MAY_MATCH, MATCHES };

const struct template_binding *binding_new(struct resolver *resolver,
                                           struct template_binding binding)
{
    struct template_binding *copy = arena_alloc(&resolver->arena, sizeof *copy);
    *copy = binding;
    return copy;
}

const struct template_binding *bind_template(struct tokens *tokens, int start,
                                             const struct type *const *arguments,
                                             const struct template_binding *outer)
{
    if (kind_at(tokens, start) != TOKEN_TEMPLATE || kind_at(tokens, start + 1) != TOKEN_LESS)
        return outer;
    const struct template_binding *bindings = outer, *before = tokens->bindings;
    int close = angle_partner_of(tokens, start + 1);
    for (int first = start + 2, end; first < close; first = end + 1) {
        int assign = LOST;
        for (end = first; end < close && end > LOST + 1 && kind_at(tokens, end) != TOKEN_COMMA;
             end = token_past(tokens, end, true))
            assign = assign == LOST && kind_at(tokens, end) == TOKEN_ASSIGN ? end : assign;
        if (end < first)
            break;
        struct piece name = token_at(tokens, (assign == LOST ? end : assign) - 1);
        tokens->bindings = bindings;
        const struct type *type = arguments && *arguments ? *arguments++
                                  : arguments && assign != LOST
                                      ? read_type(tokens, assign + 1, end - 1)
                                      : NULL;
        if (type && name.kind == TOKEN_NAME)
            bindings =
                binding_new(tokens->resolver,
                            (struct template_binding){name.file, name.offset, type, bindings});
    }
    tokens->bindings = before;
    return bindings;
}

struct tokens *specialisation_head(struct resolver *resolver, const struct scope *class)
{
    struct tokens *tokens = record_head(resolver, class);
    return tokens && kind_at(tokens, 1) == TOKEN_LESS ? tokens : NULL;
}

static enum match match_arguments(struct resolver *resolver, const struct type *const *patterns,
                                  const struct type *const *arguments,
                                  const struct template_binding **bindings);

static bool is_settled(const struct type *type)
{
    return type->form != TYPE_UNKNOWN && type->form != TYPE_PARAMETER &&
           type->form != TYPE_FUNCTION && !type->is_unsure && !type->is_guessed && !type->variant;
}

static enum match match_type(struct resolver *resolver, const struct type *pattern,
                             const struct type *argument, const struct template_binding **bindings);

/* For a pattern such as `T`, `const T` or `T &`. */
static enum match match_parameter(struct resolver *resolver, const struct type *pattern,
                                  const struct type *argument,
                                  const struct template_binding **bindings)
{
    /* The second T of is_same<T, T> */
    for (const struct template_binding *each = *bindings; each; each = each->next)
        if (each->file == pattern->file && each->offset == pattern->offset)
            return is_settled(each->type) && !each->type->is_inexact
                       ? match_type(resolver, each->type, argument,
                                    &(const struct template_binding *){NULL})
                       : MAY_MATCH;
    const struct type *bound =
        pattern->is_const ? type_with_const(resolver, argument, false) : argument;
    *bindings = binding_new(
        resolver, (struct template_binding){pattern->file, pattern->offset, bound, *bindings});
    if (!pattern->is_const && !pattern->is_inexact)
        return MATCHES;
    if (!is_settled(argument) || argument->is_inexact)
        return MAY_MATCH;
    return argument->is_const && !pattern->is_inexact ? MATCHES : MATCHES_NOT;
}

/* Whether two that are spelt differently may yet be one: a name from outside the tree may be a
 * typedef of anything that is not in it, and an enumerator may have any value. */
static bool may_be_alias(const struct type *a, const struct type *b)
{
    if (a->form == TYPE_CONSTANT && b->form == TYPE_CONSTANT)
        return a->is_enum || b->is_enum;
    return (a->form == TYPE_EXTERNAL || b->form == TYPE_EXTERNAL) && a->form != TYPE_RECORD &&
           b->form != TYPE_RECORD;
}

static enum match match_type(struct resolver *resolver, const struct type *pattern,
                             const struct type *argument, const struct template_binding **bindings)
{
    if (pattern->form == TYPE_PARAMETER)
        return match_parameter(resolver, pattern, argument, bindings);
    if (!is_settled(pattern) || !is_settled(argument))
        return MAY_MATCH;
    enum match match = MATCHES;
    if (pattern->form != argument->form || strcmp(pattern->name, argument->name) != 0)
        match = may_be_alias(pattern, argument) ? MAY_MATCH : MATCHES_NOT;
    else if (pattern->form == TYPE_POINTER)
        match = match_type(resolver, pattern->target, argument->target, bindings);
    else if (pattern->form == TYPE_RECORD && g_strcmp0(pattern->owner, argument->owner) != 0)
        match = MATCHES_NOT;
    else
        match = match_arguments(resolver, pattern->arguments, argument->arguments, bindings);
    /* Which number a typedef stands for may depend on an #if, on either side. */
    bool are_numbers = pattern->form == TYPE_BUILT_IN && argument->form == TYPE_BUILT_IN;
    if (are_numbers && (pattern->is_inexact || argument->is_inexact))
        return MAY_MATCH;
    if (argument->is_inexact)
        return MIN(match, MAY_MATCH);
    return pattern->is_inexact || pattern->is_const != argument->is_const ? MATCHES_NOT : match;
}

static enum match match_arguments(struct resolver *resolver, const struct type *const *patterns,
                                  const struct type *const *arguments,
                                  const struct template_binding **bindings)
{
    if (!patterns || !arguments)
        return patterns == arguments ? MATCHES : MAY_MATCH;
    enum match match = MATCHES;
    for (; *patterns && *arguments; patterns++, arguments++) {
        enum match one = match_type(resolver, *patterns, *arguments, bindings);
        match = MIN(match, one);
    }
    /* The rest are defaults, or a pack. */
    return *patterns || *arguments ? MIN(match, MAY_MATCH) : match;
}

const struct template_binding *bind_record(struct resolver *resolver, const struct scope *record,
                                           const struct type *type)
{
    struct tokens *head = type->arguments ? record_head(resolver, record) : NULL;
    if (!head || kind_at(head, 1) != TOKEN_LESS)
        return head ? bind_template(head, declaration_start(head, 0), type->arguments,
                                    type->bindings)
                    : type->bindings;
    const struct template_binding *own = NULL, *all = type->bindings;
    match_arguments(resolver, read_template_arguments(head, 1), type->arguments, &own);
    for (; own; own = own->next)
        all = binding_new(resolver,
                          (struct template_binding){own->file, own->offset, own->type, all});
    return all;
}

/* The definitions of one class. */
struct class_template {
    struct declarations primaries, specialisations;
};

/* The list of those specialisations whose arguments have some token. */
struct spelling_list {
    struct declaration *specialisation;
    const struct spelling_list *next;
};

static const struct spelling_list **
list_spelling(struct resolver *resolver, const struct class_template *class, const char *text)
{
    static const char question;
    return resolver_memo(resolver, &question, class, text, 0, sizeof(void *));
}

static const struct class_template *class_template_of(struct resolver *resolver,
                                                      const struct type *type)
{
    static const char question;
    struct class_template *known =
        resolver_memo(resolver, &question, type->name, type->owner, 0, sizeof *known);
    if (known->primaries.items)
        return known;
    struct declarations all = record_definitions(resolver, type);
    struct class_template class = {declarations_with_room(resolver, all.count),
                                   declarations_with_room(resolver, all.count)};
    FOREACH_DECLARATION (each, all) {
        struct tokens *head = all.count > 1 ? specialisation_head(resolver, each->body) : NULL;
        struct declarations *list = head ? &class.specialisations : &class.primaries;
        list->items[list->count++] = each;
        for (int at = 2, close = head ? angle_partner_of(head, 1) : LOST; at < close; at++) {
            const struct spelling_list **first =
                list_spelling(resolver, known, token_at(head, at).text);
            if (*first && (*first)->specialisation == each)
                continue;
            struct spelling_list *added = arena_alloc(&resolver->arena, sizeof *added);
            *added = (struct spelling_list){each, *first};
            *first = added;
        }
    }
    *known = class;
    return known;
}

/* All the specialisations if they are few, and else those whose arguments have that token. */
static struct declarations worth_reading(struct resolver *resolver,
                                         const struct class_template *class, const char *text)
{
    if (class->specialisations.count <= SPECIALISATIONS_READ_MAX)
        return class->specialisations;
    struct declarations list = declarations_with_room(resolver, SPECIALISATIONS_READ_MAX);
    for (const struct spelling_list *each = *list_spelling(resolver, class, text);
         each && list.count < SPECIALISATIONS_READ_MAX; each = each->next)
        list.items[list.count++] = each->specialisation;
    return list;
}

/* Whether it depends on what is not compared: an #if, a constraint, a substitution, a pack, or a
 * parameter that is a template. */
static bool is_beyond_matching(struct tokens *head)
{
    for (int at = declaration_start(head, 0) + 1, close = angle_partner_of(head, 1); at < close;
         at++) {
        enum token_kind kind = kind_at(head, at);
        if (kind == TOKEN_REQUIRES || kind == TOKEN_TEMPLATE || kind == TOKEN_ELLIPSIS ||
            (at > 0 && (kind == TOKEN_TYPENAME || kind == TOKEN_TYPEOF)))
            return true;
    }
    return !source_is_unconditional(file_source(head->resolver, head->file), head->offset, NONE);
}

static enum match match_specialisation(struct resolver *resolver,
                                       struct declaration *specialisation, const struct type *type,
                                       bool *is_explicit)
{
    struct code_file *origin = resolver->origin;
    bool is_elsewhere =
        origin && specialisation->file != origin && specialisation->file != type->file;
    if (is_elsewhere && is_in_unit(specialisation))
        return MATCHES_NOT;
    struct tokens *head = specialisation_head(resolver, specialisation->body);
    const struct template_binding *bindings = NULL;
    enum match match =
        match_arguments(resolver, read_template_arguments(head, 1), type->arguments, &bindings);
    *is_explicit = !bindings;
    if (match == MATCHES &&
        (is_beyond_matching(head) ||
         (is_elsewhere &&
          !search_includes(resolver, origin, declarations_of_one(resolver, specialisation), true,
                           NULL)
               .count)))
        return MAY_MATCH;
    return match;
}

struct template_choice choose_specialisation(struct resolver *resolver, const struct type *type)
{
    const struct class_template *class = class_template_of(resolver, type);
    if (!class->specialisations.count || !type->arguments)
        return (struct template_choice){
            class->primaries.count ? class->primaries : class->specialisations, .rivals = {0}};
    const struct type *first = *type->arguments ? *type->arguments : &unknown_type;
    while (first->form == TYPE_POINTER)
        first = first->target;
    struct declarations read = worth_reading(resolver, class, first->name);
    struct declarations matching = declarations_with_room(resolver, read.count);
    struct declarations rivals = declarations_with_room(resolver, read.count);
    FOREACH_DECLARATION (each, read) {
        bool is_explicit = false;
        enum match match = match_specialisation(resolver, each, type, &is_explicit);
        /* An explicit specialisation comes before any partial one. */
        if (match == MATCHES && is_explicit)
            return (struct template_choice){declarations_of_one(resolver, each), .rivals = {0}};
        if (match == MATCHES)
            matching.items[matching.count++] = each;
        if (match != MATCHES_NOT)
            rivals.items[rivals.count++] = each;
    }
    if (read.count < class->specialisations.count)
        rivals = class->specialisations;
    else if (matching.count == 1 && rivals.count == 1)
        rivals.count = 0;
    return (struct template_choice){matching.count           ? matching
                                    : class->primaries.count ? class->primaries
                                                             : rivals,
                                    rivals};
}

static bool is_parameter_at(struct tokens *tokens, int at)
{
    struct piece piece = token_at(tokens, at);
    const struct hit *hit = piece.kind == TOKEN_NAME ? file_hit_at(tokens->resolver, piece.file,
                                                                   piece.text, piece.offset)
                                                     : NULL;
    return hit && hit->binding != NONE;
}

/* But for the names of the parameters. */
static bool are_spelt_alike(struct tokens *a, int a_open, struct tokens *b, int b_open)
{
    int length = angle_partner_of(a, a_open) - a_open;
    for (int i = 1; i <= length; i++)
        if (token_at(a, a_open + i).text != token_at(b, b_open + i).text &&
            !(is_parameter_at(a, a_open + i) && is_parameter_at(b, b_open + i)))
            return false;
    return length > 0;
}

/* Whether the arguments are the `<T, U>` of a primary template: parameters, and none twice. */
static bool lists_parameters(struct tokens *tokens, int open, int close)
{
    for (int at = open + 1; at < close; at += 2) {
        if (!is_parameter_at(tokens, at) ||
            (at + 1 < close && kind_at(tokens, at + 1) != TOKEN_COMMA))
            return false;
        if (at > open + 1 && token_at(tokens, at).text == token_at(tokens, at - 2).text)
            return false;
    }
    return true;
}

struct scope *specialisation_before(struct resolver *resolver, const struct scope *member,
                                    const struct type *class)
{
    struct tokens *tokens = tokens_at(resolver, member->file, member->name_offset);
    int close = -2,
        open = kind_at(tokens, -1) == TOKEN_SCOPE && kind_at(tokens, close) == TOKEN_GREATER
                   ? angle_partner_of(tokens, close)
                   : LOST;
    if (open == LOST || lists_parameters(tokens, open, close))
        return NULL;
    for (int at = open + 1; at < close; at++) {
        struct declarations read =
            worth_reading(resolver, class_template_of(resolver, class), token_at(tokens, at).text);
        FOREACH_DECLARATION (each, read)
            if (are_spelt_alike(specialisation_head(resolver, each->body), 1, tokens, open))
                return each->body;
    }
    return NULL;
}
