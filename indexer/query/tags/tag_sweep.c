
#include "query/symbols/lookup.h"
#include "query/tags/tag_parts.h"
#include "snapshot/sweep.h"
#include "util/vector.h"

/* Pairs of a name and a file. Their tags wait in memory until the batch is read. */
enum { BATCH_PAIRS_MAX = 100000 };

/* A name's lookup takes as much memory as this many pairs. */
enum { PAIRS_PER_NAME = 5 };

struct wanted_name {
    struct lookup *lookup;
    GString *tags; /* packed, each with the number of its file */
};

struct tag_batch {
    struct snapshot *snapshot;
    const struct tag_request *request;
    VECTOR(struct wanted_name) names;
    file_vector *files;   /* struct indexed_file; the lookups own the paths */
    GHashTable *names_in; /* by path: a u32_vector of indexes in `names` */
    size_t pairs;
    file_vector *matched; /* for one tag a file: those that have any, from all batches */
    bool is_stopped;
};

static bool is_defined(const struct lookup *lookup)
{
    const file_vector *files = lookup_files(lookup);
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].flags & WORD_GLOBAL_DEF)
            return true;
    return false;
}

/* The class of the name's occurrences that define nothing; 0 is failure. */
static unsigned class_of_uses(const struct tag_batch *batch, const struct lookup *uses,
                              bool may_be_made, GError **error)
{
    if (is_defined(uses))
        return TAG_REFERENCE;
    if (!may_be_made || batch->request->classes != TAG_REFERENCE)
        return TAG_SYMBOL;
    struct lookup_request request = {
        .name = lookup_name(uses), .only_spelt = true, .roles = BIT(ROLE_DEF)};
    g_autoptr(Lookup) made = lookup_new(batch->snapshot, &request, error);
    unsigned class = !made ? 0 : is_defined(made) ? TAG_REFERENCE : TAG_SYMBOL;
    return class;
}

static void add_files(struct tag_batch *batch, const file_vector *files, guint name)
{
    VECTOR_FOREACH (const struct indexed_file, file, files) {
        if (batch->request->classes == TAG_DEFINITION && !(file->flags & WORD_GLOBAL_DEF))
            continue;
        u32_vector *names = g_hash_table_lookup(batch->names_in, file->path);
        if (!names) {
            names = u32_vector_new();
            g_hash_table_insert(batch->names_in, (char *)file->path, names);
            *vector_push(batch->files) = *file;
        }
        *vector_push(names) = name;
    }
    batch->pairs += files->count + PAIRS_PER_NAME;
}

static bool add_name(struct tag_batch *batch, const char *name, bool may_be_made, GError **error)
{
    unsigned classes = batch->request->classes;
    struct lookup_request request = {
        .name = name, .only_spelt = true, .roles = classes == TAG_DEFINITION ? BIT(ROLE_DEF) : 0};
    struct lookup *lookup = lookup_new(batch->snapshot, &request, error);
    unsigned class = !lookup                     ? 0
                     : classes == TAG_DEFINITION ? TAG_DEFINITION
                                                 : class_of_uses(batch, lookup, may_be_made, error);
    if (class & classes) {
        add_files(batch, lookup_files(lookup), (guint)batch->names.count);
        *vector_push(&batch->names) = (struct wanted_name){lookup, g_string_new(NULL)};
    } else {
        lookup_free(lookup);
    }
    return class != 0;
}

static bool examine(struct source *source, const struct indexed_file *file, hit_vector *hits,
                    GString *found, void *data, GError **error G_GNUC_UNUSED)
{
    const struct tag_batch *batch = data;
    const u32_vector *names = g_hash_table_lookup(batch->names_in, file->path);
    for (guint i = 0; i < names->count; i++) {
        guint name = names->items[i];
        lookup_hits(batch->names.items[name].lookup, source, hits);
        uint32_t last_line = 0;
        VECTOR_FOREACH (struct hit, hit, hits) {
            if (!tag_hit_passes(batch->request->classes, hit))
                continue;
            if (batch->request->is_one_a_file) {
                tag_pack(found, name, &(struct tag){.text = slice_of("")});
                return true;
            }
            struct tag tag = tag_of_hit(source, hit);
            if (tag.line != last_line)
                tag_pack(found, name, &tag);
            last_line = tag.line;
        }
    }
    return true;
}

static void visit(struct tag_batch *batch, struct tag *tag, const char *name, const char *path)
{
    tag->name = slice_of(name);
    tag->path = path;
    batch->is_stopped = batch->is_stopped || !batch->request->visit(tag, batch->request->data);
}

/* The first name's tags are in order as they come. */
static bool take(const struct indexed_file *file, struct slice found, void *data)
{
    struct tag_batch *batch = data;
    struct tag tag;
    for (uint32_t name; tag_unpack(&found, &name, &tag);) {
        const struct wanted_name *wanted = &batch->names.items[name];
        if (batch->request->is_one_a_file)
            *vector_push(batch->matched) = ((struct indexed_file){.path = file->path});
        else if (name == 0)
            visit(batch, &tag, lookup_name(wanted->lookup), file->path);
        else
            tag_pack(wanted->tags, (uint32_t)(file - batch->files->items), &tag);
    }
    return !batch->is_stopped;
}

static void empty(struct tag_batch *batch)
{
    g_hash_table_remove_all(batch->names_in);
    batch->files->count = 0;
    VECTOR_FOREACH (struct wanted_name, wanted, &batch->names) {
        lookup_free(wanted->lookup);
        g_string_free(wanted->tags, TRUE);
    }
    batch->names.count = batch->pairs = 0;
}

static bool read_batch(struct tag_batch *batch, GError **error)
{
    tag_arrange_files(batch->request, 0, batch->files);
    struct sweep_job job = {.examine = examine, .take = take, .data = batch};
    if (!sweep_files(batch->snapshot, batch->files, &job, error))
        return false;
    VECTOR_FOREACH (const struct wanted_name, wanted, &batch->names) {
        struct slice packed = {wanted->tags->str, wanted->tags->len};
        struct tag tag;
        for (uint32_t file; tag_unpack(&packed, &file, &tag);)
            visit(batch, &tag, lookup_name(wanted->lookup), batch->files->items[file].path);
    }
    empty(batch);
    return true;
}

static void visit_matched(struct tag_batch *batch)
{
    tag_arrange_files(batch->request, 0, batch->matched);
    for (size_t i = 0; i < batch->matched->count; i++) {
        const struct indexed_file *file = &batch->matched->items[i];
        if (i == 0 || file_compare(file, file - 1) != 0)
            visit(batch, &(struct tag){.text = slice_of("")}, "", file->path);
    }
}

bool tag_sweep(struct snapshot *snapshot, const struct tag_request *request, const GPtrArray *names,
               bool may_be_made, GError **error)
{
    g_autoptr(file_vector) files = file_vector_new();
    g_autoptr(file_vector) matched = file_vector_new();
    g_autoptr(GHashTable) names_in =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)u32_vector_free);
    struct tag_batch batch = {snapshot, request, .files = files, .names_in = names_in,
                              .matched = matched};
    bool ok = true;
    for (guint i = 0; ok && !batch.is_stopped && i < names->len; i++)
        ok = add_name(&batch, names->pdata[i], may_be_made, error) &&
             ((batch.pairs < BATCH_PAIRS_MAX && i + 1 < names->len) || read_batch(&batch, error));
    if (ok)
        visit_matched(&batch);
    empty(&batch);
    vector_release(&batch.names);
    return ok;
}
