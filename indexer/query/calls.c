#include "query/calls.h"

#include "query/call_relatives.h"
#include "query/files.h"
#include "query/made_stems.h"
#include "query/namesakes.h"
#include "query/source_parts.h"
#include "query/typed_name.h"

struct search {
    struct query *query;
    const struct lookup_request *request;
    struct call_graph *graph;
    GHashTable *numbers; /* by id, or else by name and home: a node's index, plus one */
    u32_vector queue;    /* the nodes that certain calls have reached, nearest first */
    GHashTable *queued;  /* their indexes */
    size_t from;         /* the node that is being followed */
    bool is_override;    /* the lookup at hand is of a function that it overrides */
    GArray *hits;
    u32_vector virtual_sites; /* those of `from` whose callee may be overridden */
    struct namesakes *namesakes;
    GPtrArray *meant;                  /* struct namesake: what the call at hand may mean */
    GHashTable *roots;                 /* struct namesake: what the first node stands for */
    const struct namesake *pointed_at; /* the one of them that is defined at `at`, or NULL */
    bool roots_are_all;                /* no function of their name is missing */
    bool is_referred_to; /* `from` is, if only by what is no call or is filtered out */
};

static char *key_of(const char *name, uint64_t entity, const char *home)
{
    return entity ? g_strdup_printf("#" ENTITY_ID_FORMAT, entity)
                  : g_strconcat(name, "\n", home, NULL);
}

/* `node` lends its strings. */
static size_t node_for(struct search *search, struct call_node node)
{
    struct call_graph *graph = search->graph;
    char *key = key_of(node.name, node.entity, node.is_vague ? "\n" : node.home);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(search->numbers, key));
    if (!number) {
        node.depth = graph->nodes.items[search->from].depth + 1;
        node.name = g_string_chunk_insert(graph->strings, node.name);
        node.home = node.home ? g_string_chunk_insert_const(graph->strings, node.home) : NULL;
        *vector_push(&graph->nodes) = node;
        number = graph->nodes.count;
    }
    g_hash_table_insert(search->numbers, key, GSIZE_TO_POINTER(number));
    return number - 1;
}

static size_t node_for_namesake(struct search *search, const struct namesake *function)
{
    return node_for(search, (struct call_node){(char *)function->name, .home = function->home,
                                               .is_macro = function->is_macro});
}

static void enqueue(struct search *search, size_t node)
{
    struct call_node *nodes = search->graph->nodes.items;
    if (!g_hash_table_add(search->queued, GSIZE_TO_POINTER(node)))
        return;
    *vector_push(&search->queue) = (uint32_t)node;
    nodes[node].depth = node ? nodes[search->from].depth + 1 : 0;
}

static void add_site(struct search *search, struct source *source, const struct indexed_file *file,
                     const struct hit *hit, size_t found, unsigned one_of)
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
        .one_of = one_of,
    };
    if (!graph->nodes.items[found].is_vague && !one_of)
        enqueue(search, found);
}

/* The macro or else the function that holds `offset`. */
static size_t node_around(struct search *search, struct source *source, uint32_t offset)
{
    struct extent extent = source_macro_at(source, offset);
    if (!extent.name.data)
        extent = source_function_at(source, offset);
    struct slice headed = source_headed_name(source, extent);
    g_array_set_size(search->hits, 0);
    if (extent.name.data)
        source_hits_of(source, headed.length ? headed : extent.name, search->hits);
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint i = 0; i < search->hits->len; i++) {
        struct hit *hit = &g_array_index(search->hits, struct hit, i);
        hit_infer_head(hit);
        if (hit->offset != extent.name_offset || hit->kind != extent.kind)
            continue;
        if (!hit->entity)
            return node_for_namesake(search, namesakes_identify(search->namesakes, source, hit));
        view_qualified_name(hit->entity, name);
        return node_for(search, (struct call_node){name->str, hit->entity->id,
                                                   .is_macro = hit->kind == KIND_MACRO});
    }
    if (headed.length)
        g_string_append_len(name, headed.data, (gssize)headed.length);
    else
        source_qualified_scope(source, offset, name);
    return node_for(search, (struct call_node){.name = name->str});
}

static bool is_ruled_out(struct search *search, struct source *source, const struct hit *hit)
{
    const struct target *target = search->graph->target;
    return target && (target_excludes_file(target, source->path->str) ||
                      target_excludes_arm(target, source, hit->offset));
}

static unsigned site_access(const struct search *search)
{
    return search->request->access ? search->request->access : ACCESS_CALL;
}

/* A macro on the way may have no arguments, and so is used without a call; but not by #ifdef. */
static bool is_site(const struct search *search, struct source *source, const struct hit *hit)
{
    if (hit->access & site_access(search))
        return true;
    if (!search->from || !search->graph->nodes.items[search->from].is_macro ||
        search->request->access)
        return false;
    struct slice line = source_line_at(source, hit->offset).text;
    size_t start = 0;
    while (start + 1 < line.length && g_ascii_isspace(line.data[start]))
        start++;
    return source_macro_at(source, hit->offset).name.data ||
           (line.length && line.data[start] != '#');
}

static bool is_followed(const struct search *search, const struct namesake *function)
{
    const struct call_node *node = &search->graph->nodes.items[search->from];
    if (!search->from)
        return g_hash_table_contains(search->roots, function);
    return strcmp(function->name, node->name) == 0 &&
           (node->entity || g_strcmp0(function->home, node->home) == 0);
}

/* Whether a call may mean the function that is followed, and if others too, how many in all. */
static bool weigh_call(struct search *search, struct source *source, const struct hit *hit,
                       bool *may_mean, unsigned *one_of, GError **error)
{
    *may_mean = true;
    *one_of = 0;
    if (hit->entity || search->is_override || (!search->from && search->roots_are_all))
        return true;
    unsigned count;
    if (!namesakes_resolve(search->namesakes, source, hit, search->meant, &count, error))
        return false;
    unsigned followed = 0;
    for (guint i = 0; i < search->meant->len; i++)
        followed += is_followed(search, search->meant->pdata[i]);
    *may_mean = followed > 0 || count > search->meant->len;
    *one_of = followed < count && count > 1 ? count : 0;
    return true;
}

static bool add_callers_in(struct source *source, const struct indexed_file *file,
                           const GArray *hits, void *data, GError **error)
{
    struct search *search = data;
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        if (hit->heads_function || !is_site(search, source, hit) ||
            (search->is_override && !hit->is_dynamic))
            continue;
        bool may_mean;
        unsigned one_of;
        if (!weigh_call(search, source, hit, &may_mean, &one_of, error))
            return false;
        if (is_ruled_out(search, source, hit))
            search->graph->left_out++;
        else if (may_mean)
            add_site(search, source, file, hit, node_around(search, source, hit->offset), one_of);
    }
    return true;
}

/* As lookup_each, with the files surveyed for the assumptions, which the visitor applies. */
static bool visit_files(struct search *search, struct lookup_request request, lookup_visitor *visit,
                        GError **error)
{
    request.assumed = NULL;
    request.only_written = true;
    struct lookup *lookup = lookup_new(search->query, &request, error);
    struct target *target = search->graph->target;
    bool ok = lookup && (!target || target_survey(target, lookup_files(lookup), error)) &&
              lookup_visit(lookup, search->query, visit, search, error);
    lookup_free(lookup);
    return ok;
}

static bool note_references(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                            const GArray *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct search *search = data;
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        bool is_test = hit->kind == KIND_MACRO && !hit->entity && !is_site(search, source, hit);
        search->is_referred_to |= !hit->heads_function && !is_test;
    }
    return true;
}

static bool follow_callers(struct search *search, struct lookup_request request, GError **error)
{
    struct call_graph *graph = search->graph;
    size_t known = graph->sites.count;
    request.roles = BIT(ROLE_REF);
    request.access = 0;
    g_autoptr(GArray) overridden =
        call_relatives(search->query, graph->strings, request, RELATION_OVERRIDES, error);
    /* Namesakes know more of qualifiers than a lookup does. */
    struct typed_name typed = typed_name_parse(request.name ? request.name : "");
    if (*typed.qualifier && !query_has_precision(search->query) &&
        (search->from || !search->roots_are_all))
        request.name = typed.name;
    struct lookup_request any = {.name = request.name, .at = request.at, .roles = request.roles};
    bool ok = overridden && visit_files(search, request, add_callers_in, error);
    search->is_override = true;
    for (guint i = 0; ok && i < overridden->len; i++) {
        request.name = g_array_index(overridden, struct call_node, i).name;
        request.entity = g_array_index(overridden, struct call_node, i).entity;
        ok = visit_files(search, request, add_callers_in, error);
    }
    search->is_override = false;
    search->is_referred_to = graph->sites.count > known;
    ok = ok && (search->is_referred_to ||
                lookup_each(search->query, &any, note_references, search, error));
    ok = ok && (search->is_referred_to ||
                query_may_be_pasted(search->query, typed.name, &search->is_referred_to, error));
    typed_name_release(&typed);
    return ok;
}

static bool add_callee(struct search *search, struct source *source,
                       const struct indexed_file *file, struct hit hit, GError **error)
{
    /* Where a class is named, its constructor is what is called. */
    size_t count = 0;
    const struct precise_fact *facts = precise_facts_of(&source->precise, &hit, &count);
    while (count-- > 0)
        if (facts[count].use.access & ACCESS_CALL)
            precise_choose(&hit, &facts[count]);
    unsigned meant = 0;
    if (!hit.entity &&
        !namesakes_resolve(search->namesakes, source, &hit, search->meant, &meant, error))
        return false;
    if (meant == 1 && search->meant->len == 1) {
        add_site(search, source, file, &hit, node_for_namesake(search, search->meant->pdata[0]), 0);
        return true;
    }
    g_autoptr(GString) name = g_string_new(NULL);
    view_qualified_name(hit.entity
                            ? hit.entity
                            : &(struct view_entity){.name = hit.name, .qualifier = hit.qualifier},
                        name);
    if (hit.is_dynamic)
        *vector_push(&search->virtual_sites) = (uint32_t)search->graph->sites.count;
    struct call_node node = {name->str, hit.entity ? hit.entity->id : 0,
                             .is_macro = hit.kind == KIND_MACRO, .is_vague = !hit.entity};
    add_site(search, source, file, &hit, node_for(search, node), meant > 1 ? meant : 0);
    return true;
}

bool call_node_has(const struct call_node *node, struct source *source,
                   const struct hit *definition)
{
    /* What the compiler did not see is another function than the one that it did. */
    if (node->entity || node->depth == 0)
        return definition->entity || !node->entity;
    g_autoptr(GString) name = g_string_new(NULL);
    source_qualified_name(source, definition, name);
    return strcmp(name->str, node->name) == 0 &&
           (node->home ? strcmp(node->home, source->path->str) == 0
                       : !definition_is_private(source, definition));
}

static bool add_callees_in(struct source *source, const struct indexed_file *file,
                           const GArray *definitions, void *data, GError **error)
{
    struct search *search = data;
    source_hits(source, search->hits);
    guint next = 0;
    for (guint i = 0; i < definitions->len; i++) {
        const struct hit *definition = &g_array_index(definitions, struct hit, i);
        struct extent body = source_extent_of(source, definition);
        if ((body.kind != KIND_FUNCTION && body.kind != KIND_MACRO) ||
            !call_node_has(&search->graph->nodes.items[search->from], source, definition))
            continue;
        for (; next < search->hits->len; next++) {
            const struct hit *hit = &g_array_index(search->hits, struct hit, next);
            if (hit->offset >= body.end)
                break;
            if (hit->offset < (definition->inferred ? definition->offset : body.start) ||
                hit->role != ROLE_REF || !(hit->access & site_access(search)) ||
                (!hit->entity && search->request->only_precise))
                continue;
            if (is_ruled_out(search, source, hit))
                search->graph->left_out++;
            else if (!add_callee(search, source, file, *hit, error))
                return false;
        }
    }
    return true;
}

static bool follow_callees(struct search *search, struct lookup_request request, GError **error)
{
    struct call_graph *graph = search->graph;
    request.roles = BIT(ROLE_DEF);
    request.access = 0;
    search->virtual_sites.count = 0;
    search->is_referred_to = true;
    if (!visit_files(search, request, add_callees_in, error))
        return false;
    VECTOR_FOREACH (const uint32_t, index, &search->virtual_sites) {
        struct call_site site = graph->sites.items[*index];
        struct lookup_request callee = {.name = graph->nodes.items[site.found].name,
                                        .entity = graph->nodes.items[site.found].entity};
        g_autoptr(GArray) overriders =
            call_relatives(search->query, graph->strings, callee, RELATION_OVERRIDDEN_BY, error);
        if (!overriders)
            return false;
        for (guint i = 0; i < overriders->len; i++) {
            site.found = node_for(search, g_array_index(overriders, struct call_node, i));
            site.is_override = true;
            *vector_push(&graph->sites) = site;
            enqueue(search, site.found);
        }
    }
    return true;
}

/* The first node stands for every function that the request finds, so that recursion leads back
 * to it; but for just one, where the request points at its definition. */
static bool claim_definitions(struct source *source, const struct indexed_file *file,
                              const GArray *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct search *search = data;
    const struct lookup_request *request = search->request;
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        if (hit->kind != KIND_FUNCTION && hit->kind != KIND_MACRO)
            continue;
        const struct namesake *function = namesakes_identify(search->namesakes, source, hit);
        if (!request->name && strcmp(file->path, request->at.path) == 0 &&
            source_line_at(source, hit->offset).number == request->at.line)
            search->pointed_at = function;
        g_hash_table_add(search->roots, (void *)function);
        if (hit->entity)
            g_hash_table_insert(search->numbers, key_of("", hit->entity->id, NULL),
                                GSIZE_TO_POINTER(1));
    }
    return true;
}

static bool add_first_node(struct search *search, GError **error)
{
    struct lookup_request request = *search->request;
    request.roles = BIT(ROLE_DEF);
    request.access = 0;
    request.paths = request.assumed = NULL;
    request.only_written = true;
    struct lookup *lookup = lookup_new(search->query, &request, error);
    if (!lookup)
        return false;
    char *name = g_string_chunk_insert(search->graph->strings,
                                       request.name ? request.name : lookup_name(lookup));
    bool is_plain = strcmp(name, lookup_name(lookup)) == 0;
    *vector_push(&search->graph->nodes) = (struct call_node){name, .entity = request.entity};
    enqueue(search, 0);
    bool ok = lookup_visit(lookup, search->query, claim_definitions, search, error);
    lookup_free(lookup);

    if (search->pointed_at) {
        g_hash_table_remove_all(search->roots);
        g_hash_table_add(search->roots, (void *)search->pointed_at);
    }
    search->roots_are_all = (is_plain && !search->pointed_at) || !g_hash_table_size(search->roots);
    GHashTableIter roots;
    g_hash_table_iter_init(&roots, search->roots);
    for (const struct namesake *root; g_hash_table_iter_next(&roots, (void **)&root, NULL);) {
        g_hash_table_insert(search->numbers, key_of(root->name, 0, root->home),
                            GSIZE_TO_POINTER(1));
        search->graph->nodes.items->is_macro |= root->is_macro;
    }
    return ok;
}

static bool follow(struct search *search, enum call_direction direction, GError **error)
{
    struct call_graph *graph = search->graph;
    struct call_node node = graph->nodes.items[search->from];
    struct lookup_request step = {.name = node.name,
                                  .entity = node.entity,
                                  .paths = search->request->paths,
                                  .only_precise = search->request->only_precise};
    node.first_site = graph->sites.count;
    bool ok = (direction == CALLERS ? follow_callers : follow_callees)(
        search, search->from ? step : *search->request, error);
    node.site_count = graph->sites.count - node.first_site;
    node.state = search->is_referred_to ? CALL_FOLLOWED : CALL_UNUSED;
    graph->nodes.items[search->from] = node;
    return ok;
}

static bool grow(struct search *search, enum call_direction direction, unsigned depth,
                 GError **error)
{
    struct call_graph *graph = search->graph;
    bool ok = add_first_node(search, error);
    for (size_t next = 0; ok && next < search->queue.count; next++) {
        search->from = search->queue.items[next];
        struct call_node *node = &graph->nodes.items[search->from];
        if (node->depth >= depth || !*node->name)
            continue;
        if (next < CALLS_FOLLOWED_MAX && graph->sites.count < CALLS_SITES_MAX) {
            ok = follow(search, direction, error);
        } else {
            node->state = CALL_CUT;
            graph->cut++;
        }
    }
    return ok;
}

bool query_calls(struct query *query, const struct lookup_request *request,
                 enum call_direction direction, unsigned depth, struct call_graph *graph,
                 GError **error)
{
    *graph =
        (struct call_graph){.files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                            .strings = g_string_chunk_new(1 << 12)};
    if (request->assumed && !(graph->target = target_new(query, request->assumed, error)))
        return false;
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) queued = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) roots = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    g_autoptr(GPtrArray) meant = g_ptr_array_new();
    struct search search = {.query = query,
                            .request = request,
                            .graph = graph,
                            .numbers = numbers,
                            .queued = queued,
                            .hits = hits,
                            .namesakes = namesakes_new(query, graph->target),
                            .meant = meant,
                            .roots = roots};
    bool ok = grow(&search, direction, depth, error);
    namesakes_free(search.namesakes);
    vector_release(&search.queue);
    vector_release(&search.virtual_sites);
    return ok;
}

bool call_opens(const struct call_graph *graph, const struct call_site *site, bool *is_opened)
{
    const struct call_node *nodes = graph->nodes.items;
    if (site->one_of || is_opened[site->found] ||
        nodes[site->found].depth <= nodes[site->from].depth)
        return false;
    return is_opened[site->found] = true;
}

const char *call_remark(const struct call_graph *graph, const struct call_site *site, bool opens)
{
    const struct call_node *found = &graph->nodes.items[site->found];
    if (found->state == CALL_UNUSED)
        return found->is_macro ? "never used" : "never named";
    if (found->state == CALL_CUT)
        return "cut at the limit";
    return !opens && !site->one_of && found->site_count ? "shown elsewhere" : NULL;
}

void call_graph_release(struct call_graph *graph)
{
    vector_release(&graph->nodes);
    vector_release(&graph->sites);
    vector_release(&graph->uses);
    g_clear_pointer(&graph->target, target_free);
    g_clear_pointer(&graph->files, g_hash_table_unref);
    g_clear_pointer(&graph->strings, g_string_chunk_free);
}
