#include "query/tags/tag_sweep.h"

#include "base/vector.h"
#include "query/lookup.h"
#include "query/sweep.h"
#include "query/tags/tag_parts.h"

/* Pairs of a name and a file. Their tags wait in memory until the batch is read. */
enum { BATCH_PAIRS_MAX = 100000 };

struct wanted_name {
    struct lookup *lookup;
    GString *tags; /* packed, each with the number of its file */
};

struct batch {
    struct query *query;
    const struct tag_request *request;
    VECTOR(struct wanted_name) names;
    GArray *files;        /* struct indexed_file; the lookups own the paths */
    GHashTable *names_in; /* by path: a GArray of indexes in `names` */
    size_t pairs;
    GArray *matched; /* for one tag a file: those that have any, from all batches */
    bool is_stopped;
};

static bool is_defined(const struct lookup *lookup)
{
    const GArray *files = lookup_files(lookup);
    for (guint i = 0; i < files->len; i++)
        if (g_array_index(files, struct indexed_file, i).flags & WORD_GLOBAL_DEF)
            return true;
    return false;
}

/* The class of the name's occurrences that define nothing; 0 is failure. */
static unsigned class_of_uses(const struct batch *batch, const struct lookup *uses,
                              bool may_be_made, GError **error)
{
    if (is_defined(uses))
        return TAG_REFERENCE;
    if (!may_be_made || batch->request->classes != TAG_REFERENCE)
        return TAG_SYMBOL;
    struct lookup_request request = {.name = lookup_name(uses), .roles = BIT(ROLE_DEF)};
    struct lookup *made = lookup_new(batch->query, &request, error);
    unsigned class = !made ? 0 : is_defined(made) ? TAG_REFERENCE : TAG_SYMBOL;
    lookup_free(made);
    return class;
}

static void add_files(struct batch *batch, const GArray *files, guint name)
{
    for (guint i = 0; i < files->len; i++) {
        const struct indexed_file *file = &g_array_index(files, struct indexed_file, i);
        if (batch->request->classes == TAG_DEFINITION && !(file->flags & WORD_GLOBAL_DEF))
            continue;
        GArray *names = g_hash_table_lookup(batch->names_in, file->path);
        if (!names) {
            names = g_array_new(FALSE, FALSE, sizeof name);
            g_hash_table_insert(batch->names_in, file->path, names);
            g_array_append_vals(batch->files, file, 1);
        }
        g_array_append_val(names, name);
    }
    batch->pairs += files->len;
}

static bool add_name(struct batch *batch, const char *name, bool may_be_made, GError **error)
{
    unsigned classes = batch->request->classes;
    struct lookup_request request = {.name = name,
                                     .roles = classes == TAG_DEFINITION ? BIT(ROLE_DEF) : 0};
    struct lookup *lookup = lookup_new(batch->query, &request, error);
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

static bool examine(struct source *source, const struct indexed_file *file, GArray *hits,
                    GString *found, void *data, GError **error G_GNUC_UNUSED)
{
    const struct batch *batch = data;
    const GArray *names = g_hash_table_lookup(batch->names_in, file->path);
    for (guint i = 0; i < names->len; i++) {
        guint name = g_array_index(names, guint, i);
        lookup_hits(batch->names.items[name].lookup, source, hits);
        uint32_t last_line = 0;
        for (guint j = 0; j < hits->len; j++) {
            struct hit *hit = &g_array_index(hits, struct hit, j);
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

static void visit(struct batch *batch, struct tag *tag, const char *name, const char *path)
{
    tag->name = slice_of(name);
    tag->path = path;
    batch->is_stopped = batch->is_stopped || !batch->request->visit(tag, batch->request->data);
}

/* The first name's tags are in order as they come. */
static bool take(const struct indexed_file *file, struct slice found, void *data)
{
    struct batch *batch = data;
    struct tag tag;
    for (uint32_t name; tag_unpack(&found, &name, &tag);) {
        const struct wanted_name *wanted = &batch->names.items[name];
        if (batch->request->is_one_a_file)
            g_array_append_val(batch->matched,
                               ((struct indexed_file){.path = g_strdup(file->path)}));
        else if (name == 0)
            visit(batch, &tag, lookup_name(wanted->lookup), file->path);
        else
            tag_pack(wanted->tags, (uint32_t)(file - (struct indexed_file *)batch->files->data),
                     &tag);
    }
    return !batch->is_stopped;
}

static void empty(struct batch *batch)
{
    g_hash_table_remove_all(batch->names_in);
    g_array_set_size(batch->files, 0);
    VECTOR_FOREACH (struct wanted_name, wanted, &batch->names) {
        lookup_free(wanted->lookup);
        g_string_free(wanted->tags, TRUE);
    }
    batch->names.count = batch->pairs = 0;
}

static bool read_batch(struct batch *batch, GError **error)
{
    tag_arrange_files(batch->request, 0, batch->files);
    struct sweep_job job = {.examine = examine, .take = take, .data = batch};
    if (!sweep_files(batch->query, batch->files, &job, error))
        return false;
    VECTOR_FOREACH (const struct wanted_name, wanted, &batch->names) {
        struct slice packed = {wanted->tags->str, wanted->tags->len};
        struct tag tag;
        for (uint32_t file; tag_unpack(&packed, &file, &tag);)
            visit(batch, &tag, lookup_name(wanted->lookup),
                  g_array_index(batch->files, struct indexed_file, file).path);
    }
    empty(batch);
    return true;
}

static void visit_matched(struct batch *batch)
{
    tag_arrange_files(batch->request, 0, batch->matched);
    for (guint i = 0; i < batch->matched->len; i++) {
        const struct indexed_file *file = &g_array_index(batch->matched, struct indexed_file, i);
        if (i == 0 || file_compare(file, file - 1) != 0)
            visit(batch, &(struct tag){.text = slice_of("")}, "", file->path);
    }
}

bool tag_sweep(struct query *query, const struct tag_request *request, const GPtrArray *names,
               bool may_be_made, GError **error)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct indexed_file));
    g_autoptr(GArray) matched = file_list_new();
    g_autoptr(GHashTable) names_in =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    struct batch batch = {query, request, .files = files, .names_in = names_in, .matched = matched};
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
