#include "resolve/callables.h"

#include "facts/name.h"
#include "facts/typed_name.h"
#include "preproc/include_graph.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"

enum {
    FILES_MAX = 500,    /* that define or declare one name */
    MENTIONS_MAX = 200, /* read to find all that include one header */
    LOADS_MAX = 4000,   /* ... and for all headers */
    HEAD_BYTES_MAX = 400,
};

/* A definition or a declaration. */
struct declaration_site {
    const struct callable *function;
    const char *path;
    bool defines;
};

struct family {
    VECTOR(struct declaration_site) places;
    unsigned unread; /* files */
};

struct callables {
    struct snapshot *snapshot;
    struct target *target;
    struct source *source;
    hit_vector *hits;
    GStringChunk *strings;
    GHashTable *functions; /* by name and file */
    GHashTable *families;  /* by unqualified name */
    GHashTable
        *includer_sets; /* by path: a set of the paths that include it, or NULL for too many */
    unsigned loads_left;
};

static void free_family(void *family)
{
    vector_release(&((struct family *)family)->places);
    g_free(family);
}

static void free_includer_set(void *includer_set)
{
    if (includer_set)
        g_hash_table_unref(includer_set);
}

struct callables *callables_new(struct snapshot *snapshot, struct target *target)
{
    struct callables *table = g_new(struct callables, 1);
    *table = (struct callables){
        .snapshot = snapshot_whole(snapshot),
        .target = target,
        .source = source_new(),
        .hits = hit_vector_new(),
        .strings = g_string_chunk_new(1 << 12),
        .functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_family),
        .includer_sets = g_hash_table_new_full(NULL, NULL, NULL, free_includer_set),
        .loads_left = LOADS_MAX,
    };
    return table;
}

void callables_free(struct callables *table)
{
    source_free(table->source);
    hit_vector_free(table->hits);
    g_string_chunk_free(table->strings);
    g_hash_table_unref(table->functions);
    g_hash_table_unref(table->families);
    g_hash_table_unref(table->includer_sets);
    g_free(table);
}

static bool says_static(struct source *source, const struct hit *definition)
{
    struct extent extent = source_extent_of(source, definition);
    if (!extent.name.data || definition->offset - extent.start > HEAD_BYTES_MAX)
        return false;
    struct slice head = source_range(source, extent.start, definition->offset - extent.start);
    const char *end = head.data + head.length;
    const char *word = head.length ? memmem(head.data, head.length, "static", 6) : NULL;
    return word && (word == head.data || !is_name_byte(word[-1])) &&
           (word + 6 == end || !is_name_byte(word[6]));
}

bool definition_is_private(struct source *source, const struct hit *definition)
{
    /* Each file is a module of its own there. */
    if (!language_has_preprocessor(source_language(source)))
        return true;
    if (definition->kind == KIND_MACRO)
        return path_is_translation_unit(source_file(source)->path);
    if (source_is_in_unnamed_namespace(source, definition->offset))
        return true;
    if (!says_static(source, definition))
        return false;
    /* In a header, a qualified one is more likely a class's, which all its users share. */
    g_autoptr(GString) name = g_string_new(NULL);
    source_qualified_name(source, definition, name);
    return path_is_translation_unit(source_file(source)->path) || !strchr(name->str, ':');
}

static uint64_t language_bit(struct source *source)
{
    enum language language = source_language(source);
    return BIT(language_has_preprocessor(language) ? LANGUAGE_C : language);
}

const struct callable *callables_identify(struct callables *table, struct source *source,
                                          const struct hit *definition)
{
    g_autoptr(GString) name = g_string_new(NULL);
    source_qualified_name(source, definition, name);
    const char *path = source_file(source)->path;
    bool is_private = definition_is_private(source, definition);
    g_autofree char *key = g_strconcat(name->str, "\n", is_private ? path : "", NULL);
    struct callable *function = g_hash_table_lookup(table->functions, key);
    if (!function) {
        function = g_new0(struct callable, 1);
        function->name = g_string_chunk_insert(table->strings, name->str);
        function->private_to =
            is_private ? g_string_chunk_insert_const(table->strings, path) : NULL;
        g_hash_table_insert(table->functions, g_steal_pointer(&key), function);
    }
    function->is_macro |= definition->kind == KIND_MACRO;
    function->languages |= language_bit(source);
    return function;
}

static void add_places(struct callables *table, struct source *source, struct slice name,
                       struct family *family)
{
    source_hits_of(source, name, table->hits);
    if (table->target)
        target_filter(table->target, source, table->hits);
    VECTOR_FOREACH (struct hit, hit, table->hits) {
        hit_infer_head(hit);
        if (hit->role != ROLE_REF && (hit->kind == KIND_FUNCTION || hit->kind == KIND_MACRO))
            *vector_push(&family->places) = (struct declaration_site){
                callables_identify(table, source, hit),
                g_string_chunk_insert_const(table->strings, source_file(source)->path),
                hit->role == ROLE_DEF};
    }
}

static const struct family *family_of(struct callables *table, struct slice name, GError **error)
{
    g_autofree char *key = slice_dup(name);
    struct family *family = g_hash_table_lookup(table->families, key);
    if (family)
        return family;
    family = g_new0(struct family, 1);
    g_hash_table_insert(table->families, g_strdup(key), family);
    g_autoptr(file_vector) files =
        snapshot_files_with_word(table->snapshot, key, WORD_GLOBAL_DEF | WORD_DECL, error);
    if (!files)
        return NULL;
    files_sort(files);
    for (guint i = FILES_MAX; i < files->count; i++)
        family->unread += (files->items[i].flags & WORD_DEF) != 0;
    files->count = MIN(files->count, FILES_MAX);
    if (table->target && !target_survey(table->target, files, error))
        return NULL;
    for (size_t i = 0; i < files->count; i++) {
        if (!source_load(table->source, table->snapshot, &files->items[i], error))
            return NULL;
        add_places(table, table->source, name, family);
    }
    return family;
}

/* Appends to `queue` the includers of `path` that `includer_set` lacks, unless there are too many.
 */
static bool add_includers(struct callables *table, const char *path, GHashTable *includer_set,
                          GPtrArray *queue, unsigned *loads_left, GError **error)
{
    g_autoptr(file_vector) mentions = possible_includers(table->snapshot, path, SIZE_MAX, error);
    if (!mentions || mentions->count > MIN(*loads_left, table->loads_left))
        return false;
    *loads_left -= mentions->count;
    table->loads_left -= mentions->count;
    VECTOR_FOREACH (const struct indexed_file, file, mentions) {
        if (g_hash_table_contains(includer_set, file->path))
            continue;
        if (!source_load(table->source, table->snapshot, file, error))
            return false;
        if (!source_next_inclusion(table->source, path, 0))
            continue;
        char *includer = g_string_chunk_insert_const(table->strings, file->path);
        g_hash_table_add(includer_set, includer);
        g_ptr_array_add(queue, includer);
    }
    return true;
}

/* One call that is being resolved. */
struct sight {
    struct callables *table;
    const struct family *family;
    struct source *source; /* of the call */
    const struct hit *call;
    const char *scope; /* the qualified name of the function around the call */
    GError *error;
};

/* Whether the call's file includes `path`, however indirectly, or too many do to tell. */
static bool may_include(struct sight *sight, const char *path)
{
    struct callables *table = sight->table;
    void *includer_set;
    if (!g_hash_table_lookup_extended(table->includer_sets, path, NULL, &includer_set)) {
        includer_set = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(GPtrArray) queue = g_ptr_array_new();
        g_hash_table_add(includer_set, (void *)path);
        g_ptr_array_add(queue, (void *)path);
        unsigned loads_left = MENTIONS_MAX;
        for (guint i = 0; includer_set && i < queue->len && !sight->error; i++) {
            if (add_includers(table, queue->pdata[i], includer_set, queue, &loads_left,
                              &sight->error))
                continue;
            if (path_is_translation_unit(path))
                break;
            g_clear_pointer(&includer_set, g_hash_table_unref);
        }
        g_hash_table_insert(table->includer_sets, (void *)path, includer_set);
    }
    return !includer_set || g_hash_table_contains(includer_set, source_file(sight->source)->path);
}

/* The part of a qualified name before its last "::". */
static struct slice qualifier_of(const char *name)
{
    const char *colons = g_strrstr(name, "::");
    return (struct slice){name, colons ? (size_t)(colons - name) : 0};
}

bool source_selects_member(struct source *source, const struct hit *hit)
{
    struct line line = source_line_at(source, hit->offset);
    const char *text = line.text.data;
    size_t at = MIN(hit->offset - line.offset, line.text.length);
    while (at > 0 && g_ascii_isspace(text[at - 1]))
        at--;
    return at > 0 &&
           (text[at - 1] == '.' || (at > 1 && text[at - 1] == '>' && text[at - 2] == '-'));
}

static bool has_qualifier(struct sight *sight, const struct callable *function)
{
    struct slice own = qualifier_of(function->name);
    return own.length && qualifiers_agree(own, sight->call->qualifier);
}

/* What comes before that may be the alias of a namespace. */
static bool has_last_qualifier(struct sight *sight, const struct callable *function)
{
    struct slice written = sight->call->qualifier;
    const char *colon = memrchr(written.data, ':', written.length);
    struct slice own = qualifier_of(function->name);
    return colon && own.length &&
           qualifiers_agree(
               own, (struct slice){colon + 1, (size_t)(written.data + written.length - colon - 1)});
}

static bool is_qualified(struct sight *sight G_GNUC_UNUSED, const struct callable *function)
{
    return qualifier_of(function->name).length > 0;
}

static bool shares_language(struct sight *sight, const struct callable *function)
{
    return function->languages & language_bit(sight->source);
}

static bool shares_class(struct sight *sight, const struct callable *function)
{
    struct slice own = qualifier_of(function->name);
    return own.length && slice_equal(own, qualifier_of(sight->scope));
}

static bool is_own_static(struct sight *sight, const struct callable *function)
{
    return function->private_to &&
           strcmp(function->private_to, source_file(sight->source)->path) == 0;
}

static bool is_visible(struct sight *sight, const struct callable *function)
{
    if (function->private_to)
        return may_include(sight, function->private_to);
    /* A definition in a class has a longer name than `using namespace` leaves one outside it. */
    struct slice own = qualifier_of(function->name);
    VECTOR_FOREACH (const struct declaration_site, place, &sight->family->places) {
        struct slice other = qualifier_of(place->function->name);
        if (!place->function->private_to && !own.length == !other.length &&
            qualifiers_agree(own, other) && may_include(sight, place->path))
            return true;
    }
    return false;
}

static bool is_shared(struct sight *sight G_GNUC_UNUSED, const struct callable *function)
{
    return !function->private_to || !path_is_translation_unit(function->private_to);
}

/* Keeps those that pass a test, if any does, which it returns. */
static bool prefer(struct sight *sight, GPtrArray *meant,
                   bool (*passes)(struct sight *, const struct callable *))
{
    guint kept = 0;
    for (guint i = 0; i < meant->len; i++)
        if (passes(sight, meant->pdata[i]))
            meant->pdata[kept++] = meant->pdata[i];
    if (kept)
        g_ptr_array_set_size(meant, (int)kept);
    return kept > 0;
}

static void list_defined(const struct family *family, GPtrArray *meant)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_ptr_array_set_size(meant, 0);
    VECTOR_FOREACH (const struct declaration_site, place, &family->places)
        if (place->defines && g_hash_table_add(listed, (void *)place->function))
            g_ptr_array_add(meant, (void *)place->function);
}

/* What the call's own file settles, so that no other need be read. */
static bool resolve_in_own_file(struct sight *sight, GPtrArray *meant)
{
    if (sight->call->qualifier.length || source_selects_member(sight->source, sight->call))
        return false;
    struct family own = {0};
    add_places(sight->table, sight->source, sight->call->name, &own);
    list_defined(&own, meant);
    vector_release(&own.places);
    return prefer(sight, meant, shares_class) || prefer(sight, meant, is_own_static);
}

static void narrow(struct sight *sight, GPtrArray *meant)
{
    prefer(sight, meant, shares_language);
    if (sight->call->qualifier.length) {
        if (!prefer(sight, meant, has_qualifier) && !prefer(sight, meant, has_last_qualifier))
            g_ptr_array_set_size(meant, 0);
    } else if (source_selects_member(sight->source, sight->call)) {
        /* Other languages select functions from modules too. */
        if (!prefer(sight, meant, is_qualified) && language_bit(sight->source) == BIT(LANGUAGE_C))
            g_ptr_array_set_size(meant, 0);
    } else {
        prefer(sight, meant, shares_class);
    }
    /* A macro's body sees whatever its user does. */
    if (meant->len < 2 || language_bit(sight->source) != BIT(LANGUAGE_C) ||
        source_macro_at(sight->source, sight->call->offset).name.data)
        return;
    if (!prefer(sight, meant, is_visible))
        prefer(sight, meant, is_shared);
}

bool callables_resolve(struct callables *table, struct source *source, const struct hit *call,
                       GPtrArray *meant, unsigned *count, GError **error)
{
    g_autoptr(GString) scope = g_string_new(NULL);
    source_qualified_scope(source, call->offset, scope);
    struct sight sight = {.table = table, .source = source, .call = call, .scope = scope->str};
    g_ptr_array_set_size(meant, 0);
    *count = 0;
    if (call->binding == NONE && !resolve_in_own_file(&sight, meant)) {
        sight.family = family_of(table, call->name, error);
        if (!sight.family)
            return false;
        list_defined(sight.family, meant);
        narrow(&sight, meant);
        *count = sight.family->unread;
    }
    *count += meant->len;
    if (sight.error)
        g_propagate_error(error, sight.error);
    return !sight.error;
}
