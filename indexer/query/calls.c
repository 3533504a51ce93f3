#include "query/calls.h"

#include "query/entities.h"
#include "query/entity_set.h"
#include "query/files.h"
#include "query/source_parts.h"

struct search {
    struct query *query;
    const struct lookup_request *request;
    struct call_graph *graph;
    GHashTable *numbers; /* by id, or else by name: a node's index, plus one */
    size_t from;         /* the node that is being followed */
    bool is_override;    /* the lookup at hand is of a function that it overrides */
    GArray *hits;
    u32_vector virtual_sites; /* those of `from` whose callee may be overridden */
};

static size_t node_for(struct search *search, const char *name, uint64_t entity)
{
    struct call_graph *graph = search->graph;
    char *key = entity ? g_strdup_printf("#" ENTITY_ID_FORMAT, entity) : g_strdup(name);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(search->numbers, key));
    if (!number) {
        unsigned depth = graph->nodes.items[search->from].depth + 1;
        *vector_push(&graph->nodes) =
            (struct call_node){g_string_chunk_insert(graph->strings, name), entity, .depth = depth};
        number = graph->nodes.count;
    }
    g_hash_table_insert(search->numbers, key, GSIZE_TO_POINTER(number));
    return number - 1;
}

static void add_site(struct search *search, struct source *source, const struct indexed_file *file,
                     const struct hit *hit, size_t found)
{
    struct call_graph *graph = search->graph;
    struct indexed_file *kept = g_hash_table_lookup(graph->files, file->path);
    if (!kept) {
        kept = g_memdup2(file, sizeof *file);
        kept->path = g_string_chunk_insert(graph->strings, file->path);
        g_hash_table_insert(graph->files, kept->path, kept);
    }
    *vector_push(&graph->sites) = (struct call_site){
        .file = kept,
        .offset = hit->offset,
        .line = source_line_at(source, hit->offset).number,
        .name = g_string_chunk_insert_len(graph->strings, hit->name.data, (gssize)hit->name.length),
        .from = search->from,
        .found = found,
        .is_precise = hit->entity != NULL,
        .is_override = search->is_override,
    };
}

/* The macro or else the function that holds `offset`. */
static size_t node_around(struct search *search, struct source *source, uint32_t offset)
{
    g_autoptr(GString) name = g_string_new(NULL);
    struct extent extent = source_macro_at(source, offset);
    if (extent.name.data) {
        g_string_append_len(name, extent.name.data, (gssize)extent.name.length);
    } else {
        extent = source_function_at(source, offset);
        struct slice headed = source_headed_name(source, extent);
        if (headed.length)
            g_string_append_len(name, headed.data, (gssize)headed.length);
        else
            source_qualified_scope(source, offset, name);
    }
    g_array_set_size(search->hits, 0);
    if (extent.name.data && source->precise.entities.count)
        source_hits_of(source, extent.name, search->hits);
    for (guint i = 0; i < search->hits->len; i++) {
        const struct hit *hit = &g_array_index(search->hits, struct hit, i);
        if (hit->offset == extent.name_offset && hit->entity && hit->kind == extent.kind) {
            view_qualified_name(hit->entity, name);
            return node_for(search, name->str, hit->entity->id);
        }
    }
    return node_for(search, name->str, 0);
}

static bool add_callers_in(struct source *source, const struct indexed_file *file,
                           const GArray *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct search *search = data;
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        if (!search->is_override || hit->is_dynamic)
            add_site(search, source, file, hit, node_around(search, source, hit->offset));
    }
    return true;
}

static void add_callee(struct search *search, struct source *source,
                       const struct indexed_file *file, struct hit hit)
{
    /* Where a class is named, its constructor is what is called. */
    size_t count = 0;
    const struct precise_fact *facts = precise_facts_of(&source->precise, &hit, &count);
    while (count-- > 0)
        if (facts[count].use.access & ACCESS_CALL)
            precise_choose(&hit, &facts[count]);
    g_autoptr(GString) name = g_string_new(NULL);
    view_qualified_name(hit.entity
                            ? hit.entity
                            : &(struct view_entity){.name = hit.name, .qualifier = hit.qualifier},
                        name);
    if (hit.is_dynamic)
        *vector_push(&search->virtual_sites) = (uint32_t)search->graph->sites.count;
    add_site(search, source, file, &hit,
             node_for(search, name->str, hit.entity ? hit.entity->id : 0));
}

static unsigned site_access(const struct search *search)
{
    return search->request->access ? search->request->access : ACCESS_CALL;
}

static bool add_callees_in(struct source *source, const struct indexed_file *file,
                           const GArray *definitions, void *data, GError **error G_GNUC_UNUSED)
{
    struct search *search = data;
    source_hits(source, search->hits);
    guint next = 0;
    for (guint i = 0; i < definitions->len; i++) {
        const struct hit *definition = &g_array_index(definitions, struct hit, i);
        struct extent body = source_extent_of(source, definition);
        /* What the compiler did not see is another function than the one that it did. */
        if ((body.kind != KIND_FUNCTION && body.kind != KIND_MACRO) ||
            (search->graph->nodes.items[search->from].entity && !definition->entity))
            continue;
        for (; next < search->hits->len; next++) {
            const struct hit *hit = &g_array_index(search->hits, struct hit, next);
            if (hit->offset >= body.end)
                break;
            if (hit->offset >= body.start && hit->role == ROLE_REF &&
                (hit->access & site_access(search)) &&
                (hit->entity || !search->request->only_precise))
                add_callee(search, source, file, *hit);
        }
    }
    return true;
}

/* Appends to `nodes` the relatives of what `request` finds, and theirs in turn. `seen` has those
 * to leave out. */
static bool find_relatives(struct search *search, struct lookup_request request,
                           enum relation relation, entity_set *seen, GArray *nodes, GError **error)
{
    request.roles = BIT(ROLE_DEF) | BIT(ROLE_DECL);
    request.kinds = BIT(KIND_FUNCTION);
    request.only_precise = true;
    request.access = 0;
    request.paths = NULL;
    g_autoptr(GArray) infos =
        query_entities(search->query, &request, ENTITIES_DESCRIBED, NULL, error);
    for (guint i = 0; infos && i < infos->len; i++)
        entity_set_add(seen, g_array_index(infos, struct entity_info, i).id);
    for (guint i = 0; infos && i < infos->len; i++) {
        const struct entity_info *info = &g_array_index(infos, struct entity_info, i);
        VECTOR_FOREACH (const struct relative, relative, &info->relatives[relation]) {
            if (!entity_set_add(seen, relative->id))
                continue;
            struct call_node node = {g_string_chunk_insert(search->graph->strings, relative->name),
                                     .entity = relative->id};
            g_array_append_val(nodes, node);
            struct lookup_request further = {.name = node.name, .entity = node.entity};
            if (!find_relatives(search, further, relation, seen, nodes, error))
                return false;
        }
    }
    return infos != NULL;
}

static GArray *relatives_of(struct search *search, struct lookup_request request,
                            enum relation relation, GError **error)
{
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(struct call_node));
    entity_set seen = {0};
    if (query_has_precision(search->query) &&
        !find_relatives(search, request, relation, &seen, nodes, error))
        g_clear_pointer(&nodes, g_array_unref);
    vector_release(&seen);
    return nodes;
}

static bool follow_callers(struct search *search, struct lookup_request request, GError **error)
{
    request.roles = BIT(ROLE_REF);
    request.access = site_access(search);
    g_autoptr(GArray) overridden = relatives_of(search, request, RELATION_OVERRIDES, error);
    bool ok = overridden && lookup_each(search->query, &request, add_callers_in, search, error);
    search->is_override = true;
    for (guint i = 0; ok && i < overridden->len; i++) {
        request.name = g_array_index(overridden, struct call_node, i).name;
        request.entity = g_array_index(overridden, struct call_node, i).entity;
        ok = lookup_each(search->query, &request, add_callers_in, search, error);
    }
    search->is_override = false;
    return ok;
}

static bool follow_callees(struct search *search, struct lookup_request request, GError **error)
{
    struct call_graph *graph = search->graph;
    request.roles = BIT(ROLE_DEF);
    request.access = 0;
    search->virtual_sites.count = 0;
    if (!lookup_each(search->query, &request, add_callees_in, search, error))
        return false;
    VECTOR_FOREACH (const uint32_t, index, &search->virtual_sites) {
        struct call_site site = graph->sites.items[*index];
        struct lookup_request callee = {.name = graph->nodes.items[site.found].name,
                                        .entity = graph->nodes.items[site.found].entity};
        g_autoptr(GArray) overriders = relatives_of(search, callee, RELATION_OVERRIDDEN_BY, error);
        if (!overriders)
            return false;
        for (guint i = 0; i < overriders->len; i++) {
            const struct call_node *node = &g_array_index(overriders, struct call_node, i);
            site.found = node_for(search, node->name, node->entity);
            site.is_override = true;
            *vector_push(&graph->sites) = site;
        }
    }
    return true;
}

/* The first node stands for every function that the request finds, so that recursion leads back
 * to it. */
static bool claim_definitions(struct source *source, const struct indexed_file *file,
                              const GArray *hits, void *data, GError **error G_GNUC_UNUSED)
{
    (void)file;
    struct search *search = data;
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        source_qualified_name(source, hit, name);
        if (hit->entity)
            g_string_printf(name, "#" ENTITY_ID_FORMAT, hit->entity->id);
        g_hash_table_insert(search->numbers, g_strdup(name->str), GSIZE_TO_POINTER(1));
    }
    return true;
}

static bool add_first_node(struct search *search, GError **error)
{
    struct lookup_request request = *search->request;
    request.roles = BIT(ROLE_DEF);
    request.access = 0;
    request.paths = NULL;
    struct lookup *lookup = lookup_new(search->query, &request, error);
    if (!lookup)
        return false;
    char *name = g_string_chunk_insert(search->graph->strings,
                                       request.name ? request.name : lookup_name(lookup));
    lookup_free(lookup);
    *vector_push(&search->graph->nodes) = (struct call_node){name, .entity = request.entity};
    g_hash_table_insert(search->numbers, g_strdup(name), GSIZE_TO_POINTER(1));
    return lookup_each(search->query, &request, claim_definitions, search, error);
}

bool query_calls(struct query *query, const struct lookup_request *request,
                 enum call_direction direction, unsigned depth, struct call_graph *graph,
                 GError **error)
{
    *graph =
        (struct call_graph){.files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                            .strings = g_string_chunk_new(1 << 12)};
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    struct search search = {query, request, graph, numbers, .hits = hits};
    bool ok = add_first_node(&search, error);
    for (; ok && search.from < graph->nodes.count; search.from++) {
        struct call_node node = graph->nodes.items[search.from];
        if (node.depth >= depth || !*node.name)
            continue;
        struct lookup_request step = {.name = node.name,
                                      .entity = node.entity,
                                      .paths = request->paths,
                                      .only_precise = request->only_precise};
        node.first_site = graph->sites.count;
        ok = (direction == CALLERS ? follow_callers
                                   : follow_callees)(&search, search.from ? step : *request, error);
        node.site_count = graph->sites.count - node.first_site;
        graph->nodes.items[search.from] = node;
    }
    vector_release(&search.virtual_sites);
    return ok;
}

void call_graph_release(struct call_graph *graph)
{
    vector_release(&graph->nodes);
    vector_release(&graph->sites);
    g_clear_pointer(&graph->files, g_hash_table_unref);
    g_clear_pointer(&graph->strings, g_string_chunk_free);
}
