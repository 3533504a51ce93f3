/* The `using` declarations and directives of C++. */
#include "resolve/c/rules.h"

#include "preproc/conditions.h"

enum using_form {
    USING_NAME,      /* using a::name; */
    USING_NAMESPACE, /* using namespace name; */
    USING_ENUM,      /* using enum name; */
};

struct written_using {
    uint32_t offset; /* of the name */
    struct scope *scope;
};
typedef VECTOR(struct written_using) using_vector;

/* Whether the name at index 0 ends a `using` of that form. */
static bool ends_using(struct tokens *tokens, enum using_form form)
{
    int at = qualified_name_start(tokens, 0) - 1;
    enum token_kind kind = kind_at(tokens, at);
    enum using_form written = kind == TOKEN_NAMESPACE ? USING_NAMESPACE
                              : kind == TOKEN_ENUM    ? USING_ENUM
                                                      : USING_NAME;
    at -= written != USING_NAME || kind == TOKEN_TYPENAME;
    return written == form && kind_at(tokens, at) == TOKEN_USING &&
           kind_at(tokens, 1) == TOKEN_SEMICOLON;
}

static bool is_using(struct resolver *resolver, struct code_file *file, const struct hit *hit,
                     enum using_form form)
{
    if (hit->role != ROLE_REF || hit->access || (form == USING_NAME && !hit->qualifier.length))
        return false;
    struct source *source = file_source(resolver, file);
    uint32_t end = hit->offset + hit->length;
    struct slice next = source_range(source, end, end < source_size(source));
    return next.length && strchr("; ", *next.data) &&
           ends_using(tokens_at(resolver, file, hit->offset), form);
}

/* In the order of the file. */
static const using_vector *usings_of(struct resolver *resolver, struct code_file *file,
                                     const char *name, enum using_form form)
{
    static const char question;
    using_vector *known = resolver_memo(resolver, &question, file, name, form, sizeof *known);
    if (known->items)
        return known;
    const struct file_name *uses = file_name(resolver, file, name);
    using_vector found = {0};
    for (size_t i = 0; i < uses->count; i++)
        if (is_using(resolver, file, &uses->hits[i], form))
            *vector_push(&found) = (struct written_using){
                uses->hits[i].offset, scope_at(resolver, file, uses->hits[i].offset)};
    known->items = arena_alloc(&resolver->arena, found.count * sizeof *known->items);
    VECTOR_FOREACH (const struct written_using, each, &found)
        known->items[known->count++] = *each;
    vector_release(&found);
    return known;
}

bool class_uses_name(struct resolver *resolver, struct scope *class, const char *name)
{
    const using_vector *all = usings_of(resolver, class->file, name, USING_NAME);
    VECTOR_FOREACH_BETWEEN (struct written_using, each, all, offset, class->start, class->end)
        return true;
    return false;
}

size_t usings_before(struct resolver *resolver, const struct name_use *use)
{
    return VECTOR_LOWER_BOUND(struct written_using,
                              usings_of(resolver, use->file, use->name, USING_NAME), offset,
                              use->offset);
}

static bool is_at_namespace_level(const struct written_using *using)
{
    return !using->scope || using->scope->kind == KIND_NAMESPACE;
}

static bool is_within(const char *inner, const char *outer)
{
    size_t length = strlen(outer);
    return !length || (g_str_has_prefix(inner, outer) && strchr(":", inner[length]));
}

bool namespace_is_nominated(struct resolver *resolver, const struct name_use *use,
                            const char *innermost, const char *name)
{
    VECTOR_FOREACH (const struct written_using, each,
                    usings_of(resolver, use->file, name, USING_NAMESPACE))
        if (is_at_namespace_level(each)
                ? is_within(innermost, scope_name(resolver, each->scope))
                : each->scope->start <= use->offset && use->offset < each->scope->end)
            return true;
    return false;
}

/* Those of a named enum, which only `using enum` or a qualifier brings out if that is scoped. */
static struct declarations enumerators_named(struct resolver *resolver, const char *name)
{
    static const char question;
    struct declarations *known = resolver_memo(resolver, &question, name, NULL, 0, sizeof *known);
    if (!known->items) {
        struct declarations all = declarations_named(resolver, name, DEFINITIONS, NULL);
        KEEP_DECLARATIONS(resolver, each, all,
                          each->kind == KIND_ENUMERATOR && each->scope &&
                              each->scope->kind == KIND_ENUM && file_is_cxx(each->file));
        *known = all;
    }
    return *known;
}

/* What the usings at one level, a block or a namespace, bring in together: overloads, or the
 * variants of several #if arms. */
struct using_level {
    const char *namespace; /* NULL for the innermost block or class that has any */
    uint32_t start;        /* of that */
    struct meaning meaning;
    bool has_any;
};

static bool joins_level(struct resolver *resolver, const struct name_use *use,
                        const struct written_using *using, enum using_form form,
                        struct using_level *level)
{
    if (level->namespace)
        return is_at_namespace_level(using) &&
               scope_name(resolver, using->scope) == level->namespace;
    if (is_at_namespace_level(using) || use->offset >= using->scope->end)
        return false;
    /* In a class, `using Base::name;` is left to the lookup of members. */
    bool is_in_class = scope_is_record(using->scope);
    if (is_in_class ? form != USING_ENUM
                    : !block_reaches(resolver, using->scope, using->offset, use->offset))
        return false;
    uint32_t start =
        is_in_class ? using->scope->start : block_start(resolver, using->scope, using->offset);
    if (start > level->start)
        *level = (struct using_level){.start = start};
    return start == level->start;
}

static struct meaning meaning_of_using(struct resolver *resolver, const struct name_use *use,
                                       const struct written_using *using, enum using_form form)
{
    struct tokens *tokens = tokens_at(resolver, use->file, using->offset);
    if (form == USING_NAME)
        return resolve_token(tokens, 0, use->kinds, use->wants_only_type);
    return (struct meaning){.found = lookup_member(resolver, read_type_name(tokens, 0, TYPE_KINDS),
                                                   use->name, BIT(KIND_ENUMERATOR), false)
                                         .found};
}

static void add_usings(struct resolver *resolver, const struct name_use *use, const char *name,
                       enum using_form form, struct using_level *level)
{
    const using_vector *all = usings_of(resolver, use->file, name, form);
    VECTOR_FOREACH_BETWEEN (struct written_using, each, all, offset, 0, use->offset) {
        if (!joins_level(resolver, use, each, form, level) ||
            source_arms_exclude(file_source(resolver, use->file), each->offset, use->offset))
            continue;
        struct meaning one = meaning_of_using(resolver, use, each, form);
        if (level->meaning.found.count) {
            level->meaning.found = declarations_unite(resolver, level->meaning.found, one.found);
            level->meaning.certainty = one.certainty == CERTAIN ? level->meaning.certainty : LIKELY;
        } else {
            level->meaning = one;
        }
        level->has_any |= form == USING_NAME || one.found.count;
    }
}

bool lookup_by_using(struct resolver *resolver, const struct name_use *use, const char *namespace,
                     bool includes_enums, struct meaning *meaning)
{
    struct using_level level = {.namespace = namespace};
    add_usings(resolver, use, use->name, USING_NAME, &level);
    struct declarations enumerators =
        includes_enums && (use->kinds & BIT(KIND_ENUMERATOR)) && !use->is_called
            ? enumerators_named(resolver, use->name)
            : (struct declarations){0};
    FOREACH_DECLARATION (each, enumerators)
        add_usings(resolver, use, each->scope->name, USING_ENUM, &level);
    *meaning = level.meaning;
    return level.has_any;
}

struct declarations enumerators_used_by(struct resolver *resolver, struct scope *record,
                                        const char *name)
{
    struct declarations enumerators = file_is_cxx(record->file) && !record->expansion
                                          ? enumerators_named(resolver, name)
                                          : (struct declarations){0};
    struct name_use use = {record->file, record->end - 1, name, .kinds = BIT(KIND_ENUMERATOR)};
    struct using_level level = {0};
    FOREACH_DECLARATION (each, enumerators)
        add_usings(resolver, &use, each->scope->name, USING_ENUM, &level);
    return level.start == record->start ? level.meaning.found : (struct declarations){0};
}
