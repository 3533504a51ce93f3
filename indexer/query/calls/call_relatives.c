#include "query/calls/call_relatives.h"

#include "query/entity_set.h"

/* Appends to `nodes` the relatives of what `request` finds, and theirs in turn. `seen` has those
 * to leave out. */
static bool find_relatives(struct query *query, GStringChunk *strings,
                           struct lookup_request request, enum relation relation, entity_set *seen,
                           GArray *nodes, GError **error)
{
    request.roles = BIT(ROLE_DEF) | BIT(ROLE_DECL);
    request.kinds = BIT(KIND_FUNCTION);
    request.only_precise = true;
    request.access = 0;
    request.paths = NULL;
    g_autoptr(GArray) infos = query_entities(query, &request, ENTITIES_DESCRIBED, NULL, error);
    for (guint i = 0; infos && i < infos->len; i++)
        entity_set_add(seen, g_array_index(infos, struct entity_info, i).id);
    for (guint i = 0; infos && i < infos->len; i++) {
        const struct entity_info *info = &g_array_index(infos, struct entity_info, i);
        VECTOR_FOREACH (const struct relative, relative, &info->relatives[relation]) {
            if (!entity_set_add(seen, relative->id))
                continue;
            struct call_node node = {g_string_chunk_insert(strings, relative->name),
                                     .entity = relative->id};
            g_array_append_val(nodes, node);
            struct lookup_request further = {.name = node.name, .entity = node.entity};
            if (!find_relatives(query, strings, further, relation, seen, nodes, error))
                return false;
        }
    }
    return infos != NULL;
}

GArray *call_relatives(struct query *query, GStringChunk *strings, struct lookup_request request,
                       enum relation relation, GError **error)
{
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(struct call_node));
    entity_set seen = {0};
    if (query_has_precision(query) &&
        !find_relatives(query, strings, request, relation, &seen, nodes, error))
        g_clear_pointer(&nodes, g_array_unref);
    vector_release(&seen);
    return nodes;
}
