/* The callees of calls through pointers and virtual methods. */
#include "query/calls/call_search.h"
#include "snapshot/files.h"

/* A tree does not wait for a pointer whose stores lie in more files than this. */
enum { FOLDED_FILES_MAX = 1500, LOCAL_POINTER_COST = 50 };

static bool is_many(const struct call_site *site)
{
    return site->targets > CALLS_TARGETS_FEW || site->has_more;
}

void call_add_overriders(struct call_search *search, struct call_site named,
                         const call_node_vector *overriders)
{
    struct call_site site = named;
    site.via = search->graph->nodes.items[named.found].name;
    site.is_override = true;
    search->graph->nodes.items[named.found].is_virtual |= overriders->count > 0;
    site.targets = (unsigned)overriders->count;
    site.is_leaf = is_many(&site) && search->request.targets != TARGETS_FOLLOWED;
    site.is_folded = is_many(&site) && search->request.targets == TARGETS_FOLDED;
    if (site.is_folded)
        call_add_site(search, site, named.found);
    for (size_t i = 0; !site.is_folded && i < overriders->count; i++)
        call_add_site(search, site, call_node_for(search, overriders->items[i]));
}

/* `calls` are those of one site: the compiler's, and then one for each override that the rules
 * give. */
static bool add_compilers_overriders(struct call_search *search, const struct open_call *calls,
                                     size_t count, GError **error)
{
    const struct call_node *method = &search->graph->nodes.items[calls->site.found];
    struct lookup_request request = {.name = method->name, .entity = method->entity};
    g_autoptr(call_node_vector) overriders = call_relatives(
        search->snapshot, search->graph->strings, request, RELATION_OVERRIDDEN_BY, error);
    if (!overriders)
        return false;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    VECTOR_FOREACH (const struct call_node, node, overriders)
        g_hash_table_add(names, node->name);
    for (size_t i = 1; i < count; i++)
        if (!g_hash_table_contains(names, calls[i].pointer.qualified_name))
            *vector_push(overriders) = call_node_of(calls[i].pointer);
    call_add_overriders(search, calls->site, overriders);
    return true;
}

/* By function; of those of one function, the sure ones first. */
static int compare_by_function(const void *a, const void *b)
{
    const struct address_step *left = a, *right = b;
    int order = strcmp(left->symbol.qualified_name, right->symbol.qualified_name);
    order =
        order ? order : (left->symbol.id > right->symbol.id) - (left->symbol.id < right->symbol.id);
    return order ? order : left->is_unsure - right->is_unsure;
}

static void keep_one_for_each_function(address_step_vector *stores)
{
    vector_sort(stores, compare_by_function);
    struct symbol last = {.qualified_name = ""};
    size_t kept = 0;
    VECTOR_FOREACH (const struct address_step, store, stores) {
        if (store->symbol.id != last.id ||
            strcmp(store->symbol.qualified_name, last.qualified_name) != 0)
            stores->items[kept++] = *store;
        last = store->symbol;
    }
    stores->count = kept;
}

static bool add_pointer_targets(struct call_search *search, struct open_call call, GError **error)
{
    enum call_targets wanted =
        search->request.function.only_precise ? TARGETS_UNREAD : search->request.targets;
    struct call_site site = call.site;
    g_autoptr(address_step_vector) stores = address_step_vector_new();
    size_t files = wanted == TARGETS_FOLDED ? FOLDED_FILES_MAX : POINTERS_SEARCH_FILES_MAX;
    if (wanted != TARGETS_UNREAD && call.pointer.path &&
        !pointers_find_stores(search->graph->pointers, call.pointer, files, stores, &site.has_more,
                              error))
        return false;
    VECTOR_KEEP(struct address_step, store, stores,
                !store->is_unsure || !search->request.function.only_resolved);
    keep_one_for_each_function(stores);
    site.via = call.pointer.qualified_name;
    site.targets = (unsigned)stores->count;
    site.is_leaf = is_many(&site) && wanted != TARGETS_FOLLOWED;
    if (!stores->count || (is_many(&site) && wanted == TARGETS_FOLDED)) {
        struct call_node pointer = call_node_of(call.pointer);
        pointer.is_vague = pointer.is_pointer = true;
        pointer.is_macro = false;
        site.is_folded = wanted != TARGETS_UNREAD;
        site.is_leaf = true;
        call_add_site(search, site, call_node_for(search, pointer));
        return true;
    }
    VECTOR_FOREACH (const struct address_step, store, stores) {
        struct call_node function = call_node_of(store->symbol);
        function.is_vague = !store->symbol.path;
        if (store->symbol.made_by)
            function.at = (struct location){0};
        site.is_unsure = call.site.is_unsure || store->is_unsure;
        call_add_site(search, site, call_node_for(search, function));
    }
    return true;
}

static bool count_cost(struct call_search *search, struct symbol pointer, GError **error)
{
    bool is_local = (BIT(pointer.kind) & LOCAL_KINDS) || !pointer.path;
    g_autoptr(file_vector) files =
        is_local ? file_vector_new()
                 : snapshot_files_with_word(search->snapshot, pointer.name, WORD_NAME, error);
    search->cost_left += is_local ? LOCAL_POINTER_COST : files ? 2 * files->count + 1 : 0;
    return files != NULL;
}

bool call_add_targets(struct call_search *search, GError **error)
{
    bool ok = true;
    const struct open_call *calls = search->open_calls.items;
    for (size_t i = 0, end; ok && i < search->open_calls.count; i = end) {
        struct open_call call = calls[i];
        for (end = i + 1;
             end < search->open_calls.count && calls[end].is_virtual && calls[end].pointer.name;)
            end++;
        ok = call.is_virtual ? add_compilers_overriders(search, calls + i, end - i, error)
             : search->parts & CALLS_THROUGH_POINTERS ? add_pointer_targets(search, call, error)
                                                      : count_cost(search, call.pointer, error);
    }
    return ok;
}
