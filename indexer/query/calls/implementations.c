#include "query/calls/implementations.h"

#include "query/calls/code_places.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"
#include "util/hash.h"

enum { TABLES_NAMED = 3 };

/* What the name that was asked about stands for. */
struct named_pointers {
    struct implementations *found;
    symbol_vector outer, local;
    GHashTable *seen; /* their ids, and the places of overrides and derived classes */
};

static bool read_declarations(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                              const hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct named_pointers *named = data;
    struct implementations *found = named->found;
    g_autoptr(symbol_vector) symbols = symbol_vector_new();
    VECTOR_FOREACH (const struct hit, hit, hits) {
        found->has_interface |=
            language_is_cxx(source_language(source)) &&
            (BIT(hit->kind) & (BIT(KIND_CLASS) | BIT(KIND_STRUCT) | BIT(KIND_FUNCTION)));
        resolve_descendants(source, hit, symbols);
        VECTOR_FOREACH (const struct symbol, descendant, symbols)
            if (g_hash_table_add(named->seen, GSIZE_TO_POINTER(XXH3_64bits_withSeed(
                                                  descendant->path, strlen(descendant->path),
                                                  descendant->offset))))
                *vector_push(&found->stores) =
                    (struct address_step){.symbol = pointers_keep(found->pointers, *descendant)};
        resolve_pointers(source, hit, symbols, &(bool){false});
        VECTOR_FOREACH (const struct symbol, pointer, symbols)
            if (g_hash_table_add(named->seen, GSIZE_TO_POINTER(pointer->id)))
                *vector_push(hit->binding == NONE ? &named->outer : &named->local) =
                    pointers_keep(found->pointers, *pointer);
    }
    return true;
}

static int compare_symbols(const struct symbol *left, const struct symbol *right)
{
    int order = !left->path - !right->path;
    order = order ? order : g_strcmp0(left->path, right->path);
    order = order ? order : (left->offset > right->offset) - (left->offset < right->offset);
    return order ? order : strcmp(left->name, right->name);
}

static int compare_by_place(const void *a, const void *b)
{
    const struct address_step *left = a, *right = b;
    int order = compare_symbols(&left->symbol, &right->symbol);
    order = order ? order : g_strcmp0(left->file.path, right->file.path);
    return order ? order : (left->offset > right->offset) - (left->offset < right->offset);
}

/* Makes the list from the stores. Overrides and derived classes are among those, with no place. */
static void group_stores(struct implementations *found)
{
    address_step_vector *stores = &found->stores;
    vector_sort(stores, compare_by_place);
    size_t kept = 0;
    VECTOR_FOREACH (const struct address_step, store, stores) {
        if (!found->list.count ||
            compare_symbols(&vector_last(&found->list)->symbol, &store->symbol) != 0)
            *vector_push(&found->list) =
                (struct implementation){store->symbol, true, .first_store = kept};
        struct implementation *last = vector_last(&found->list);
        last->is_unsure &= store->is_unsure;
        if (store->file.path &&
            (!last->store_count || compare_by_place(&stores->items[kept - 1], store) != 0)) {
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
    struct named_pointers pointers = {found, .seen = seen};
    struct lookup_request named = {request->name, request->at, request->entity,
                                   .roles = BIT(ROLE_DEF) | BIT(ROLE_DECL), .only_written = true};
    bool ok = lookup_each(snapshot_whole(snapshot), &named, read_declarations, &pointers, error);
    /* The parameters that share a member's name would bury it. */
    const symbol_vector *candidates =
        pointers.outer.count || found->has_interface ? &pointers.outer : &pointers.local;
    found->has_interface |= candidates->count > 0;
    for (size_t i = 0; ok && i < candidates->count; i++)
        ok = pointers_find_stores(found->pointers, candidates->items[i], files, &found->stores,
                                  &found->is_cut, error);
    vector_release(&pointers.outer);
    vector_release(&pointers.local);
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
