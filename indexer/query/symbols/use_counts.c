#include "query/symbols/use_counts.h"

#include "measure/measures.h"
#include "snapshot/sweep.h"

/* Resolving a file's uses costs about fifty times as much as counting their spelling. */
enum { RESOLVED_FILES_MAX = 600 };

static const unsigned group_access[USE_GROUP_COUNT] = {[USES_CALL] = ACCESS_CALL,
                                                       [USES_WRITE] = ACCESS_WRITE,
                                                       [USES_READ] = ACCESS_READ,
                                                       [USES_ADDRESS] = ACCESS_ADDRESS};

const char *use_group_name(enum use_group group)
{
    return group == USES_ALL     ? "all"
           : group == USES_OTHER ? "other"
                                 : access_name(group_access[group]);
}

bool use_group_has(enum use_group group, const struct hit *hit)
{
    bool is_other = hit->role == ROLE_REF && !hit->access;
    return group == USES_ALL     ? is_other || hit->access
           : group == USES_OTHER ? is_other
                                 : (hit->access & group_access[group]) != 0;
}

/* A file's analysis takes a bare name for a read. But to name a function is to take its address,
 * and a type has no value. */
static unsigned access_to(enum kind kind, unsigned access)
{
    if (kind == KIND_FUNCTION && access == ACCESS_READ)
        return ACCESS_ADDRESS;
    bool is_type = kind == KIND_CLASS || kind == KIND_STRUCT || kind == KIND_UNION ||
                   kind == KIND_ENUM || kind == KIND_TYPEDEF;
    return is_type ? access & ACCESS_CALL : access;
}

static void apply_filter(struct source *source, const struct use_filter *filter, hit_vector *hits)
{
    source_keep_covered(source, hits, filter->covered);
    if (filter->symbol)
        VECTOR_FOREACH (struct hit, hit, hits)
            hit->access = access_to(filter->symbol->kind, hit->access);
}

void lookup_uses(struct lookup *lookup, struct source *source, const struct use_filter *filter,
                 hit_vector *hits)
{
    lookup_hits(lookup, source, hits);
    VECTOR_KEEP(struct hit, hit, hits, hit->binding == NONE || !filter->drops_locals);
    VECTOR_FOREACH (struct hit, hit, hits)
        if (!filter->symbol || filter->symbol->kind == KIND_FUNCTION)
            hit->access = resolve_access(source, hit);
    apply_filter(source, filter, hits);
}

/* Those and more, without resolving any. A local has too few files to come here. */
static void possible_uses(struct lookup *lookup, struct source *source,
                          const struct use_filter *filter, hit_vector *hits)
{
    const struct entity_info *symbol = filter->symbol;
    bool may_be_member = !symbol || symbol->kind == KIND_MACRO || symbol->kind == KIND_MEMBER ||
                         strstr(symbol->name, "::");
    source_hits_of(source, slice_of(lookup_name(lookup)), hits);
    VECTOR_KEEP(struct hit, hit, hits,
                hit->binding == NONE && (hit->kind != KIND_MEMBER || may_be_member));
    apply_filter(source, filter, hits);
}

struct counting {
    struct lookup *lookup;
    const struct use_filter *filter;
    struct use_counts *counts;
};

static bool count_file(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                       hit_vector *hits, GString *found, void *data, GError **error G_GNUC_UNUSED)
{
    const struct counting *counting = data;
    (counting->counts->is_upper_bound ? possible_uses : lookup_uses)(counting->lookup, source,
                                                                     counting->filter, hits);
    struct use_count count = {0};
    VECTOR_FOREACH (const struct hit, hit, hits)
        for (enum use_group group = 0; group < USE_GROUP_COUNT; group++)
            (hit->is_unsure ? count.unsure : count.sure)[group] += use_group_has(group, hit);
    g_string_append_len(found, (const char *)&count, sizeof count);
    return true;
}

static bool add_file(const struct indexed_file *file, struct slice found, void *data)
{
    struct use_counts *counts = ((const struct counting *)data)->counts;
    struct file_uses uses = {.file = *file};
    g_assert(found.length == sizeof uses.count);
    memcpy(&uses.count, found.data, sizeof uses.count);
    if (uses.count.sure[USES_ALL] || uses.count.unsure[USES_ALL])
        *vector_push(&counts->files) = uses;
    for (enum use_group group = 0; group < USE_GROUP_COUNT; group++) {
        counts->total.sure[group] += uses.count.sure[group];
        counts->total.unsure[group] += uses.count.unsure[group];
    }
    return true;
}

bool lookup_count_uses(struct lookup *lookup, struct snapshot *snapshot, const file_vector *files,
                       const struct use_filter *filter, struct use_counts *counts, GError **error)
{
    struct counting counting = {lookup, filter, counts};
    struct sweep_job job = {count_file, add_file, .data = &counting};
    *counts =
        (struct use_counts){.is_upper_bound = files->count > RESOLVED_FILES_MAX &&
                                              !selector_is_by_spelling(lookup_selector(lookup))};
    if (!sweep_files(snapshot, files, &job, error))
        return false;
    if (!counts->is_upper_bound || counts->files.count > RESOLVED_FILES_MAX)
        return true;
    /* Most had only locals of that name. */
    g_autoptr(file_vector) left = file_vector_new();
    VECTOR_FOREACH (const struct file_uses, uses, &counts->files)
        *vector_push(left) = uses->file;
    vector_release(&counts->files);
    *counts = (struct use_counts){0};
    return sweep_files(snapshot, left, &job, error);
}
