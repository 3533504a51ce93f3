#include "resolve/core/resolver.h"

#include "resolve/core/tokens.h"
#include "snapshot/narrowing.h"

#include <assert.h>

enum {
    DEPTH_MAX = 160,
    STEPS_MAX = 20000, /* for one name: a count and not a time, so that answers repeat */
    LOADED_FILES_MAX = 96,
};

struct memo_key {
    const void *question, *first, *second;
    uintptr_t third;
};

static guint hash_key(const void *key)
{
    return word_hash((struct slice){key, sizeof(struct memo_key)});
}

static gboolean keys_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct memo_key)) == 0;
}

static void release_file(void *data)
{
    struct code_file *file = data;
    source_free(file->source);
    vector_release(&file->braces);
}

struct resolver *resolver_new(struct snapshot *snapshot)
{
    struct resolver *resolver = g_new(struct resolver, 1);
    *resolver = (struct resolver){
        .snapshot = snapshot_whole(snapshot),
        .strings = g_string_chunk_new(1 << 14),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, release_file),
        .memos = g_hash_table_new(hash_key, keys_equal),
        .loaded = g_ptr_array_new(),
        .spare_sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
        .windows = g_ptr_array_new_with_free_func(tokens_free),
        .lasting_windows = g_ptr_array_new_with_free_func(tokens_free),
        .macros = g_ptr_array_new_with_free_func(macro_free),
    };
    resolver->empty = resolver_intern(resolver, slice_of(""));
    return resolver;
}

void resolver_free(struct resolver *resolver)
{
    if (!resolver)
        return;
    g_hash_table_unref(resolver->files);
    g_hash_table_unref(resolver->memos);
    g_ptr_array_unref(resolver->loaded);
    g_ptr_array_unref(resolver->spare_sources);
    g_ptr_array_unref(resolver->windows);
    g_ptr_array_unref(resolver->lasting_windows);
    g_ptr_array_unref(resolver->macros);
    g_string_chunk_free(resolver->strings);
    vector_release(&resolver->hits);
    arena_release(&resolver->arena);
    g_clear_error(&resolver->error);
    g_free(resolver);
}

bool file_acquire(struct resolver *resolver, struct code_file *file)
{
    if (file->source)
        return false;
    GPtrArray *spare = resolver->spare_sources;
    file->source = spare->len ? g_ptr_array_steal_index(spare, spare->len - 1) : source_new();
    source_load(file->source, resolver->snapshot, &file->indexed,
                resolver->error ? NULL : &resolver->error);
    file->language = source_language(file->source);
    return true;
}

void file_release(struct resolver *resolver, struct code_file *file, bool was_acquired)
{
    if (!was_acquired)
        return;
    if (!resolver->error)
        source_check(file->source, &resolver->error);
    g_ptr_array_add(resolver->spare_sources, g_steal_pointer(&file->source));
}

struct source *file_source(struct resolver *resolver, struct code_file *file)
{
    if (file_acquire(resolver, file))
        g_ptr_array_add(resolver->loaded, file);
    return file->source;
}

bool file_is_cxx(const struct code_file *file)
{
    return language_is_cxx(file->language);
}

struct code_file *resolver_file(struct resolver *resolver, const struct indexed_file *indexed)
{
    struct code_file *file = g_hash_table_lookup(resolver->files, indexed->path);
    if (!file) {
        file = arena_alloc(&resolver->arena, sizeof *file);
        file->indexed = *indexed;
        file->indexed.path = resolver_intern(resolver, slice_of(indexed->path));
        file->language = indexed->language;
        g_hash_table_insert(resolver->files, (char *)file->indexed.path, file);
    }
    return file;
}

struct code_file *resolver_begin(struct resolver *resolver, struct source *source)
{
    assert(resolver->depth == 0 && "questions do not nest");
    resolver->steps_left = STEPS_MAX;
    resolver->size_before = resolver->arena.size;
    resolver->origin = source ? resolver_file(resolver, source_file(source)) : NULL;
    if (source && !resolver->origin->source) {
        resolver->origin->source = source;
        resolver->origin->language = source_language(source);
    }
    return resolver->origin;
}

void resolver_end(struct resolver *resolver, struct source *source)
{
    struct code_file *file = source ? resolver_file(resolver, source_file(source)) : NULL;
    if (file && file->source == source)
        file->source = NULL;
    resolver->windows_used = 0;
    resolver->greatest_growth =
        MAX(resolver->greatest_growth, resolver->arena.size - resolver->size_before);
    /* Only between questions does nothing point into a source. */
    if (resolver->loaded->len > LOADED_FILES_MAX) {
        guint oldest = resolver->loaded->len - LOADED_FILES_MAX / 2;
        for (guint i = 0; i < oldest; i++)
            file_release(resolver, resolver->loaded->pdata[i], true);
        g_ptr_array_remove_range(resolver->loaded, 0, oldest);
        g_ptr_array_set_size(resolver->spare_sources,
                             MIN(resolver->spare_sources->len, LOADED_FILES_MAX / 2));
    }
}

void resolver_restart(struct resolver *resolver)
{
    resolver->steps_left = STEPS_MAX;
}

bool resolver_enter(struct resolver *resolver)
{
    if (resolver->depth == DEPTH_MAX || resolver->steps_left == 0)
        return false;
    resolver->depth++;
    resolver->steps_left--;
    return true;
}

void resolver_leave(struct resolver *resolver)
{
    assert(resolver->depth > 0);
    resolver->depth--;
}

const char *resolver_intern(struct resolver *resolver, struct slice text)
{
    return intern_slice(resolver->strings, text);
}

const char *resolver_join(struct resolver *resolver, const char *owner, const char *name)
{
    if (!*owner || !*name)
        return *owner ? owner : name;
    g_autofree char *joined = g_strconcat(owner, "::", name, NULL);
    return g_string_chunk_insert_const(resolver->strings, joined);
}

void *resolver_memo(struct resolver *resolver, const void *question, const void *first,
                    const void *second, uintptr_t third, size_t size)
{
    struct memo_key wanted = {question, first, second, third};
    struct memo_key *key = g_hash_table_lookup(resolver->memos, &wanted);
    if (!key) {
        key = arena_alloc(&resolver->arena, sizeof *key + size);
        *key = wanted;
        g_hash_table_add(resolver->memos, key);
    }
    return key + 1;
}

struct declarations declarations_with_room(struct resolver *resolver, size_t count)
{
    return (struct declarations){arena_alloc(&resolver->arena, count * sizeof(void *)), 0};
}

struct declarations declarations_of_one(struct resolver *resolver, struct declaration *one)
{
    struct declarations list = declarations_with_room(resolver, 1);
    list.items[list.count] = one;
    list.count += one != NULL;
    return list;
}

struct declarations declarations_of_array(struct resolver *resolver, const GPtrArray *array)
{
    struct declarations list = declarations_with_room(resolver, array->len);
    for (guint i = 0; i < array->len; i++)
        list.items[list.count++] = array->pdata[i];
    return list;
}

bool declarations_have(struct declarations list, const struct declaration *wanted)
{
    FOREACH_DECLARATION (item, list)
        if (item == wanted)
            return true;
    return false;
}

struct declarations declarations_unite(struct resolver *resolver, struct declarations a,
                                       struct declarations b)
{
    if (!a.count || !b.count)
        return a.count ? a : b;
    struct declarations both = declarations_with_room(resolver, a.count + b.count);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < a.count + b.count; i++) {
        struct declaration *item = i < a.count ? a.items[i] : b.items[i - a.count];
        if (g_hash_table_add(seen, item))
            both.items[both.count++] = item;
    }
    return both;
}
