/* The `using` declarations and directives of C++. */
#include "resolve/c/tokens.h"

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

struct tokens *find_using(struct resolver *resolver, struct code_file *file, const char *name,
                          uint32_t start, uint32_t end, enum using_form form)
{
    const struct file_name *known = file_name(resolver, file, name);
    for (size_t i = vector_count_below(known->hits, known->count, sizeof *known->hits,
                                       offsetof(struct hit, offset), start);
         i < known->count && known->hits[i].offset < end; i++) {
        const struct hit *hit = &known->hits[i];
        if (hit->role != ROLE_REF || (hit->access & ~ACCESS_READ) ||
            (form == USING_NAME && !hit->qualifier.length) || (form == USING_ENUM && hit->access))
            continue;
        struct source *source = file_source(resolver, file);
        struct slice next = source_range(source, hit->offset + hit->length,
                                         hit->offset + hit->length < source_size(source));
        struct tokens *tokens =
            next.length && strchr("; ", *next.data) ? tokens_at(resolver, file, hit->offset) : NULL;
        if (tokens && ends_using(tokens, form))
            return tokens;
    }
    return NULL;
}

static bool is_within(const char *inner, const char *outer)
{
    size_t length = strlen(outer);
    return !length || (g_str_has_prefix(inner, outer) && strchr(":", inner[length]));
}

static bool is_in_force(struct resolver *resolver, struct scope *scope, uint32_t offset,
                        const struct name_use *use, const char *innermost, enum using_form form)
{
    if (!scope || scope->kind == KIND_NAMESPACE)
        return is_within(innermost, scope_name(resolver, scope));
    /* In a class, `using Base::name;` is left to the lookup of members. */
    if (scope_is_record(scope))
        return form == USING_ENUM && use->offset < scope->end;
    /* What a directive brings in is remembered for the whole function. */
    return form == USING_NAMESPACE ? use->offset < scope->end
                                   : block_reaches(resolver, scope, offset, use);
}

struct tokens *using_in_force(struct resolver *resolver, const struct name_use *use,
                              const char *innermost, const char *name, enum using_form form)
{
    struct tokens *last = NULL;
    for (struct tokens *each = find_using(resolver, use->file, name, 0, use->offset, form); each;
         each = find_using(resolver, use->file, name, each->offset + 1, use->offset, form))
        if (is_in_force(resolver, scope_at(resolver, use->file, each->offset), each->offset, use,
                        innermost, form))
            last = each;
    return last;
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

static struct meaning enumerator_of(struct tokens *using, const char *name)
{
    return lookup_member(using->resolver, read_type_name(using, 0, TYPE_KINDS), name,
                         BIT(KIND_ENUMERATOR), false);
}

struct meaning lookup_by_using_enum(struct resolver *resolver, const struct name_use *use,
                                    const char *innermost)
{
    struct tokens *using = NULL;
    struct declarations enumerators = use->kinds & BIT(KIND_ENUMERATOR) && !use->is_called
                                          ? enumerators_named(resolver, use->name)
                                          : (struct declarations){0};
    FOREACH_DECLARATION (each, enumerators) {
        struct tokens *own =
            using_in_force(resolver, use, innermost, each->scope->name, USING_ENUM);
        using = own && (!using || own->offset > using->offset) ? own : using;
    }
    struct meaning meaning = using ? enumerator_of(using, use->name) : (struct meaning){0};
    meaning.receiver = NULL;
    return meaning;
}

struct declarations enumerators_used_by(struct resolver *resolver, struct scope *record,
                                        const char *name)
{
    struct declarations enumerators = file_is_cxx(record->file) && !record->expansion
                                          ? enumerators_named(resolver, name)
                                          : (struct declarations){0};
    FOREACH_DECLARATION (each, enumerators) {
        struct tokens *using = find_using(resolver, record->file, each->scope->name, record->start,
                                          record->end, USING_ENUM);
        if (using && scope_at(resolver, record->file, using->offset) == record)
            return enumerator_of(using, name).found;
    }
    return (struct declarations){0};
}
