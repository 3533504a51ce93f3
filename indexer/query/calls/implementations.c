#include "query/calls/implementations.h"

#include "query/calls/code_places.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"

enum { RELATIVES_MAX = 20000, TABLES_NAMED = 3 };

struct interfaces {
    struct implementations *found;
    symbol_vector holders, locals;
    GHashTable *seen;     /* ids */
    symbol_vector unread; /* overrides and heirs, which may have their own */
};

static void add_relatives(struct interfaces *interfaces, struct source *source,
                          const struct hit *hit)
{
    struct implementations *found = interfaces->found;
    bool is_type = hit->kind == KIND_CLASS || hit->kind == KIND_STRUCT;
    if ((!is_type && hit->kind != KIND_FUNCTION) || !language_is_cxx(source_language(source)))
        return;
    found->has_interface = true;
    g_autoptr(symbol_vector) relatives = symbol_vector_new();
    resolve_relatives(source, hit, is_type ? RELATION_DERIVED : RELATION_OVERRIDDEN_BY, relatives);
    VECTOR_FOREACH (const struct symbol, relative, relatives)
        if (relative->path &&
            g_hash_table_add(interfaces->seen, GSIZE_TO_POINTER(relative->id ^ relative->offset)))
            *vector_push(&interfaces->unread) = pointers_keep(found->pointers, *relative);
}

static bool add_interfaces_in(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                              const hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct interfaces *interfaces = data;
    g_autoptr(symbol_vector) holders = symbol_vector_new();
    VECTOR_FOREACH (const struct hit, hit, hits) {
        add_relatives(interfaces, source, hit);
        resolve_holders(source, hit, holders, &(bool){false});
        VECTOR_FOREACH (const struct symbol, holder, holders)
            if (g_hash_table_add(interfaces->seen, GSIZE_TO_POINTER(holder->id)))
                *vector_push(hit->binding == NONE ? &interfaces->holders : &interfaces->locals) =
                    pointers_keep(interfaces->found->pointers, *holder);
    }
    return true;
}

struct relative_search {
    struct interfaces *interfaces;
    address_step_vector *defined;
};

static bool read_relative_in(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                             const hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct relative_search *search = data;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct symbol symbol = resolve_hit(source, hit).symbol;
        if (hit->role == ROLE_DEF && symbol.path)
            *vector_push(search->defined) = (struct address_step){
                .symbol = pointers_keep(search->interfaces->found->pointers, symbol)};
        add_relatives(search->interfaces, source, hit);
    }
    return true;
}

/* Appends the definitions of the overrides and heirs, and of theirs in turn. */
static bool add_relatives_definitions(struct interfaces *interfaces, struct snapshot *snapshot,
                                      address_step_vector *stores, GError **error)
{
    struct relative_search search = {interfaces, stores};
    bool ok = true;
    for (size_t next = 0; ok && next < MIN(interfaces->unread.count, RELATIVES_MAX); next++) {
        struct symbol relative = interfaces->unread.items[next];
        struct lookup_request request = {.at = {relative.path, .offset = relative.offset},
                                         .roles = BIT(ROLE_DEF) | BIT(ROLE_DECL),
                                         .only_written = true};
        ok = lookup_each(snapshot, &request, read_relative_in, &search, error);
    }
    interfaces->found->is_cut |= interfaces->unread.count > RELATIVES_MAX;

    return ok;
}

static int compare_symbols(const struct symbol *left, const struct symbol *right)
{
    int order = !left->path - !right->path;
    order = order ? order : g_strcmp0(left->path, right->path);
    order = order ? order : (left->offset > right->offset) - (left->offset < right->offset);
    return order ? order : strcmp(left->name, right->name);
}

static int compare_stores(const void *a, const void *b)
{
    const struct address_step *left = a, *right = b;
    int order = compare_symbols(&left->symbol, &right->symbol);
    order = order ? order : g_strcmp0(left->file.path, right->file.path);
    return order ? order : (left->offset > right->offset) - (left->offset < right->offset);
}

/* Makes the list from the stores. Overrides and heirs are among those, with no place. */
static void group_stores(struct implementations *found)
{
    address_step_vector *stores = &found->stores;
    vector_sort(stores, compare_stores);
    size_t kept = 0;
    VECTOR_FOREACH (const struct address_step, store, stores) {
        if (!found->list.count ||
            compare_symbols(&vector_last(&found->list)->symbol, &store->symbol) != 0)
            *vector_push(&found->list) =
                (struct implementation){store->symbol, true, .first_store = kept};
        struct implementation *last = vector_last(&found->list);
        last->is_unsure &= store->is_unsure;
        if (store->file.path &&
            (!last->store_count || compare_stores(&stores->items[kept - 1], store) != 0)) {
            stores->items[kept++] = *store;
            last->store_count++;
        }
    }
    stores->count = kept;
}

static const char *note_tables(const struct implementations *found,
                               const struct implementation *implementation)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < implementation->store_count; i++) {
        const char *table = found->stores.items[implementation->first_store + i].table;
        if (table && g_hash_table_add(seen, (void *)table) &&
            g_hash_table_size(seen) <= TABLES_NAMED)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "in ", table);
    }
    if (g_hash_table_size(seen) > TABLES_NAMED)
        g_string_append_printf(text, " and %u more", g_hash_table_size(seen) - TABLES_NAMED);
    return text->len ? pointers_keep_text(found->pointers, text->str) : NULL;
}

static bool list_files(struct implementations *found, struct snapshot *snapshot, GError **error)
{
    const char *last = "";
    VECTOR_FOREACH (const struct implementation, each, &found->list) {
        if (!each->symbol.path || strcmp(each->symbol.path, last) == 0)
            continue;
        last = each->symbol.path;
        g_autoptr(file_vector) file = snapshot_file(snapshot, last, error);
        if (!file)
            return false;
        files_keep_admitted(snapshot, file);
        vector_append(&found->files, file->items, file->count);
    }
    return !found->target || target_survey(found->target, &found->files, error);
}

static bool is_wanted(const struct lookup_request *request, const struct address_step *store)
{
    return !(store->is_unsure && request->only_resolved) &&
           (!request->kinds || (BIT(store->symbol.kind) & request->kinds)) &&
           path_filters_pass(request->paths,
                             store->symbol.path ? store->symbol.path : store->file.path);
}

bool query_implementations(struct snapshot *snapshot, const struct lookup_request *request,
                           size_t files, struct implementations *found, GError **error)
{
    *found = (struct implementations){0};
    if (request->assumed && !(found->target = target_new(snapshot, request->assumed, error)))
        return false;
    found->pointers = pointers_new(snapshot, found->target);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct interfaces interfaces = {found, .seen = seen};
    struct lookup_request named = {request->name, request->at, request->entity,
                                   .roles = BIT(ROLE_DEF) | BIT(ROLE_DECL), .only_written = true};
    bool ok =
        lookup_each(snapshot_whole(snapshot), &named, add_interfaces_in, &interfaces, error) &&
        add_relatives_definitions(&interfaces, snapshot_whole(snapshot), &found->stores, error);
    /* The parameters that share a member's name would bury it. */
    const symbol_vector *holders =
        interfaces.holders.count || found->has_interface ? &interfaces.holders : &interfaces.locals;
    found->has_interface |= holders->count > 0;
    for (size_t i = 0; ok && i < holders->count; i++)
        ok = pointers_find_stores(found->pointers, holders->items[i], files, &found->stores,
                                  &found->is_cut, error);
    vector_release(&interfaces.holders);
    vector_release(&interfaces.locals);
    vector_release(&interfaces.unread);
    VECTOR_KEEP(struct address_step, store, &found->stores, is_wanted(request, store));
    group_stores(found);
    VECTOR_FOREACH (struct implementation, each, &found->list)
        each->note = note_tables(found, each);
    return ok && list_files(found, snapshot, error);
}

void implementations_release(struct implementations *found)
{
    vector_release(&found->list);
    vector_release(&found->stores);
    vector_release(&found->files);
    g_clear_pointer(&found->pointers, pointers_free);
    g_clear_pointer(&found->target, target_free);
}

static struct hit definition_of(struct source *source, const struct symbol *symbol)
{
    if (symbol->made_by)
        return (struct hit){slice_of(symbol->name),
                            slice_of(""),
                            symbol->offset,
                            symbol->length,
                            NONE,
                            ROLE_DEF,
                            symbol->kind,
                            .inferred = true,
                            .made_by = symbol->made_by,
                            .made_name = symbol->qualified_name};
    return code_caller_definition(source, (struct extent){slice_of(symbol->name), symbol->kind,
                                                          .name_offset = symbol->offset});
}

void implementations_in(const struct implementations *found, struct source *source,
                        hit_vector *hits)
{
    const char *path = source_file(source)->path;
    const struct implementation *first = found->list.items, *end = first + found->list.count;
    for (const struct implementation *high = end; first < high;) {
        const struct implementation *middle = first + (high - first) / 2;
        if (middle->symbol.path && strcmp(middle->symbol.path, path) < 0)
            first = middle + 1;
        else
            high = middle;
    }
    hits->count = 0;
    for (const struct implementation *each = first;
         each < end && g_strcmp0(each->symbol.path, path) == 0; each++) {
        struct hit hit = definition_of(source, &each->symbol);
        hit.is_unsure = each->is_unsure;
        hit.note = each->note;
        hit.row = each;
        *vector_push(hits) = hit;
    }
}
