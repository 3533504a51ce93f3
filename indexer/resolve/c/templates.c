/* The arguments of templates: which parameters they bind, and which specialisation they choose. */
#include "resolve/c/tokens.h"

enum { SPECIALISATIONS_READ_MAX = 16 }; /* of more, only those that spell an argument are read */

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

/* For a pattern such as `T`, `const T` or `T &`. */
static enum match match_parameter(struct resolver *resolver, const struct type *pattern,
                                  const struct type *argument,
                                  const struct template_binding **bindings)
{
    /* The second T of is_same<T, T> */
    for (const struct template_binding *each = *bindings; each; each = each->next)
        if (each->file == pattern->file && each->offset == pattern->offset)
            return is_settled(each->type)
                       ? match_arguments(resolver, (const struct type *[]){each->type, NULL},
                                         (const struct type *[]){argument, NULL},
                                         &(const struct template_binding *){NULL})
                       : MAY_MATCH;
    *bindings = binding_new(
        resolver, (struct template_binding){pattern->file, pattern->offset, argument, *bindings});
    if (pattern->is_const <= argument->is_const && pattern->is_reference <= argument->is_reference)
        return MATCHES;
    return is_settled(argument) ? MATCHES_NOT : MAY_MATCH;
}

static enum match match_type(struct resolver *resolver, const struct type *pattern,
                             const struct type *argument, const struct template_binding **bindings)
{
    if (pattern->form == TYPE_PARAMETER)
        return match_parameter(resolver, pattern, argument, bindings);
    if (!is_settled(pattern) || !is_settled(argument))
        return MAY_MATCH;
    if (pattern->is_const != argument->is_const || pattern->is_reference != argument->is_reference)
        return MATCHES_NOT;
    /* A name from outside the tree may be a typedef of anything that is not in the tree. */
    if (pattern->form != argument->form || strcmp(pattern->name, argument->name) != 0)
        return (pattern->form == TYPE_EXTERNAL || argument->form == TYPE_EXTERNAL) &&
                       pattern->form != TYPE_RECORD && argument->form != TYPE_RECORD
                   ? MAY_MATCH
                   : MATCHES_NOT;
    if (pattern->form == TYPE_POINTER)
        return match_type(resolver, pattern->target, argument->target, bindings);
    if (pattern->form == TYPE_RECORD && g_strcmp0(pattern->owner, argument->owner) != 0)
        return MATCHES_NOT;
    return match_arguments(resolver, pattern->arguments, argument->arguments, bindings);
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

static bool spells_argument(struct tokens *head, const struct type *argument)
{
    while (argument && argument->form == TYPE_POINTER)
        argument = argument->target;
    for (int at = 2, close = angle_partner_of(head, 1); argument && at < close; at++)
        if (text_at_is(head, at, argument->name))
            return true;
    return false;
}

struct meaning choose_specialisation(struct resolver *resolver, const struct type *type,
                                     struct declarations definitions)
{
    struct declarations specialisations = definitions, primaries = definitions;
    KEEP_DECLARATIONS(resolver, each, specialisations, specialisation_head(resolver, each->body));
    KEEP_DECLARATIONS(resolver, each, primaries, !declarations_have(specialisations, each));
    struct declarations matching = declarations_with_room(resolver, specialisations.count);
    struct declarations possible = declarations_with_room(resolver, specialisations.count);
    FOREACH_DECLARATION (each, specialisations) {
        struct tokens *head = specialisation_head(resolver, each->body);
        const struct template_binding *bindings = NULL;
        enum match match = type->arguments && (specialisations.count <= SPECIALISATIONS_READ_MAX ||
                                               spells_argument(head, *type->arguments))
                               ? match_arguments(resolver, read_template_arguments(head, 1),
                                                 type->arguments, &bindings)
                               : MAY_MATCH;
        /* An explicit specialisation comes before any partial one. */
        if (match == MATCHES && !bindings)
            return (struct meaning){.found = declarations_of_one(resolver, each)};
        if (match == MATCHES)
            matching.items[matching.count++] = each;
        if (match != MATCHES_NOT)
            possible.items[possible.count++] = each;
    }
    struct declarations found = matching.count ? matching : primaries.count ? primaries : possible;
    bool is_sure = possible.count == (matching.count || !primaries.count);
    return (struct meaning){is_sure ? CERTAIN : LIKELY, .found = found, .possible = possible};
}

static bool are_spelt_alike(struct tokens *a, int a_open, struct tokens *b, int b_open)
{
    int length = angle_partner_of(a, a_open) - a_open;
    for (int i = 1; i <= length; i++)
        if (token_at(a, a_open + i).text != token_at(b, b_open + i).text)
            return false;
    return length > 0;
}

struct scope *specialisation_before(struct resolver *resolver, const struct scope *member,
                                    const struct type *class)
{
    struct tokens *tokens = tokens_at(resolver, member->file, member->name_offset);
    if (kind_at(tokens, -1) != TOKEN_SCOPE || kind_at(tokens, -2) != TOKEN_GREATER)
        return NULL;
    struct declarations definitions = record_definitions(resolver, class);
    FOREACH_DECLARATION (each, definitions) {
        struct tokens *head = specialisation_head(resolver, each->body);
        if (head && are_spelt_alike(head, 1, tokens, angle_partner_of(tokens, -2)))
            return each->body;
    }
    return NULL;
}
