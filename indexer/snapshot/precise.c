#include "snapshot/precise.h"

#include "facts/typed_name.h"
#include "util/vector.h"

void precise_open(struct precise *precise)
{
    precise->entities.count = precise->facts.count = 0;
    struct reader reader = reader_of(slice_of_bytes(&precise->entity_tables));
    for (struct entity entity; entity_next(&reader, &entity);)
        *vector_push(&precise->entities) = entity;
}

void precise_release(struct precise *precise)
{
    vector_release(&precise->entity_tables);
    vector_release(&precise->entities);
    vector_release(&precise->facts);
}

static int compare_token(const struct precise_fact *fact, uint32_t offset, struct slice name)
{
    if (fact->use.offset != offset)
        return fact->use.offset < offset ? -1 : 1;
    return slice_compare(fact->entity->name, name);
}

/* What a token is shown as: a definition rather than a use, and a class rather than its
 * constructor. */
static int rank(const struct precise_fact *fact)
{
    static const int by_role[] = {[ROLE_DEF] = 0, [ROLE_DECL] = 2, [ROLE_REF] = 4};
    return by_role[fact->use.role] + (fact->entity->kind == KIND_FUNCTION);
}

static int compare_facts(const void *a, const void *b)
{
    const struct precise_fact *left = a;
    const struct precise_fact *right = b;
    int order = compare_token(left, right->use.offset, right->entity->name);
    order = order ? order : rank(left) - rank(right);
    if (order == 0 && left->entity->id != right->entity->id)
        order = left->entity->id < right->entity->id ? -1 : 1;
    return order ? order : (left->entity > right->entity) - (left->entity < right->entity);
}

static void gather(struct precise *precise, struct slice name, uint32_t text_length,
                   const struct hit_range *range)
{
    precise->facts.count = 0;
    VECTOR_FOREACH (const struct entity, entity, &precise->entities) {
        if (name.data && !slice_equal(entity->name, name))
            continue;
        struct reader uses = reader_of(entity->uses);
        uint32_t declared_at = NONE;
        for (struct entity_use use = {0}; entity_next_use(&uses, &use);) {
            declared_at = MIN(declared_at, use.offset);
            if (use.offset + use.length <= text_length && hit_range_holds(range, use.offset))
                *vector_push(&precise->facts) = (struct precise_fact){entity, use, declared_at};
        }
    }
    vector_sort(&precise->facts, compare_facts);
}

void precise_choose(struct hit *hit, const struct precise_fact *fact)
{
    hit->entity = fact->entity;
    hit->heads_function = hit->inferred = false;
    hit->role = fact->use.role;
    hit->kind = fact->entity->kind;
    if (!fact->entity->is_local)
        hit->binding = NONE;
    else if (hit->binding == NONE)
        hit->binding = fact->declared_at;
}

/* The scanner's word stands where the compiler has none: on the call of a macro, and on a store
 * in a template or through an overloaded subscript. */
static unsigned merged_access(const struct hit *hit, const struct precise_fact *fact,
                              unsigned compilers)
{
    if (fact->use.role != ROLE_REF)
        return compilers | (hit->role == ROLE_REF ? 0 : hit->access);
    if (fact->entity->kind == KIND_MACRO)
        return hit->access;
    bool is_stored = hit->role == ROLE_REF && (hit->access & ACCESS_WRITE);
    return is_stored && !(compilers & (ACCESS_WRITE | ACCESS_CALL)) ? hit->access : compilers;
}

/* Applies the facts of one token, which start at `first`, and gives their end. */
static const struct precise_fact *apply(struct hit *hit, const struct precise_fact *first,
                                        const struct precise_fact *end)
{
    unsigned access = 0;
    const struct precise_fact *fact = first;
    for (; fact < end && compare_token(fact, hit->offset, hit->name) == 0; fact++) {
        access |= fact->use.access;
        hit->is_dynamic |= fact->use.is_dynamic;
    }
    hit->access = merged_access(hit, first, access);
    precise_choose(hit, first);
    return fact;
}

void precise_merge(struct precise *precise, struct slice name, uint32_t text_length,
                   const struct hit_range *range, hit_vector *hits)
{
    gather(precise, name, text_length, range);
    if (precise->facts.count == 0)
        return;
    g_autoptr(hit_vector) scanned = hit_vector_new();
    vector_append(scanned, hits->items, hits->count);
    hits->count = 0;
    const struct precise_fact *fact = precise->facts.items;
    const struct precise_fact *end = fact + precise->facts.count;
    for (size_t next = 0; next < scanned->count || fact < end;) {
        struct hit hit =
            next < scanned->count ? scanned->items[next] : (struct hit){.offset = NONE};
        int order = fact < end ? compare_token(fact, hit.offset, hit.name) : 1;
        if (order >= 0)
            next++;
        else
            hit = (struct hit){.name = fact->entity->name,
                               .qualifier = slice_of(""),
                               .offset = fact->use.offset,
                               .length = fact->use.length,
                               .binding = NONE,
                               .is_implicit = fact->use.is_implicit};
        if (order <= 0)
            fact = apply(&hit, fact, end);
        *vector_push(hits) = hit;
    }
}

const struct precise_fact *precise_facts_of(const struct precise *precise, const struct hit *hit,
                                            size_t *count)
{
    const struct precise_fact *facts = precise->facts.items;
    size_t low = 0;
    for (size_t high = precise->facts.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_token(&facts[middle], hit->offset, hit->name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (*count = 0; low + *count < precise->facts.count &&
                     compare_token(&facts[low + *count], hit->offset, hit->name) == 0;)
        ++*count;
    return *count ? facts + low : NULL;
}

bool precise_has_qualifier(const struct entity *entity, struct slice qualifier, bool is_rooted)
{
    struct slice actual = entity->qualifier;
    if (qualifier_ends_with(actual, qualifier, is_rooted))
        return true;
    /* An enumerator may be named without its enum. */
    const char *colon = memrchr(actual.data, ':', actual.length);
    actual.length = colon && colon > actual.data ? (size_t)(colon - 1 - actual.data) : 0;
    return entity->kind == KIND_ENUMERATOR && qualifier_ends_with(actual, qualifier, is_rooted);
}
