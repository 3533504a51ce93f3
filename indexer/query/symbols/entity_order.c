#include "query/symbols/entity_order.h"

#include "facts/typed_name.h"
#include "util/path.h"

struct ordering {
    const char *from;          /* NULL if there is no place */
    struct location likeliest; /* its path may be NULL */
};

static bool is_likeliest(const struct entity_place *place, const struct ordering *ordering)
{
    return g_strcmp0(place->path, ordering->likeliest.path) == 0 &&
           place->offset == ordering->likeliest.offset;
}

static int compare_places(const void *a, const void *b, void *data)
{
    const struct entity_place *left = a, *right = b;
    const struct ordering *ordering = data;
    int order = (right->role == ROLE_DEF) - (left->role == ROLE_DEF);
    order = order ? order : is_likeliest(right, ordering) - is_likeliest(left, ordering);
    return order || !ordering->from
               ? order
               : path_compare_nearness(left->path, right->path, ordering->from);
}

static int kind_rank(enum kind kind)
{
    return kind == KIND_MEMBER ? 3
           : kind == KIND_VARIABLE || kind == KIND_ENUMERATOR
               ? 2
               : kind == KIND_FUNCTION || kind == KIND_MACRO;
}

static int compare_entities(const void *a, const void *b, void *data)
{
    const struct entity_info *left = a, *right = b;
    const struct ordering *ordering = data;
    return ordering->from ? compare_places(left->places.items, right->places.items, data)
                          : kind_rank(left->kind) - kind_rank(right->kind);
}

bool entities_order(struct snapshot *snapshot, entity_info_vector *infos, struct location at,
                    GError **error)
{
    struct ordering ordering = {.from = at.path};
    g_autoptr(Source) source = source_new();
    if (at.path && infos->count) {
        if (!source_load_path(source, snapshot, at.path, error))
            return false;
        g_autoptr(hit_vector) hits = hit_vector_new();
        source_hits_of(source, slice_of(qualified_last_part(infos->items->name)), hits);
        const struct hit *hit =
            vector_search(hits, &(struct hit){.offset = at.offset}, hit_compare_offsets);
        struct symbol symbol = hit ? resolve_hit(source, hit).symbol : (struct symbol){0};
        ordering.likeliest = (struct location){symbol.path, .offset = symbol.offset};
        if (!source_check(source, error))
            return false;
    }
    VECTOR_FOREACH (struct entity_info, info, infos) {
        g_assert(info->places.count > 0);
        vector_sort_with(&info->places, compare_places, &ordering);
    }
    vector_sort_with(infos, compare_entities, &ordering);
    return true;
}
