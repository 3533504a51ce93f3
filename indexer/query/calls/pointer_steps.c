#include "query/calls/pointer_steps.h"

#include "snapshot/narrowing.h"
#include "snapshot/sweep.h"

static GHashTable *step_table_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)address_step_vector_free);
}

struct pointers *pointers_new(struct snapshot *snapshot, struct target *target)
{
    struct pointers *pointers = g_new(struct pointers, 1);
    *pointers = (struct pointers){snapshot_whole(snapshot),
                                  target,
                                  step_table_new(),
                                  step_table_new(),
                                  .files_left = POINTERS_FILES_MAX,
                                  .strings = g_string_chunk_new(1 << 12)};
    g_mutex_init(&pointers->lock);
    return pointers;
}

void pointers_free(struct pointers *pointers)
{
    if (!pointers)
        return;
    g_hash_table_unref(pointers->incoming);
    g_hash_table_unref(pointers->flows);
    g_string_chunk_free(pointers->strings);
    g_mutex_clear(&pointers->lock);
    g_free(pointers);
}

void pointers_limit(struct pointers *pointers, size_t files)
{
    pointers->files_left = MIN(pointers->files_left, files);
}

const char *pointers_keep_text(struct pointers *pointers, const char *text)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&pointers->lock);
    return text ? g_string_chunk_insert_const(pointers->strings, text) : NULL;
}

struct symbol pointers_keep(struct pointers *pointers, struct symbol symbol)
{
    symbol.name = pointers_keep_text(pointers, symbol.name);
    symbol.qualified_name = pointers_keep_text(pointers, symbol.qualified_name);
    symbol.path = pointers_keep_text(pointers, symbol.path);
    symbol.made_by = pointers_keep_text(pointers, symbol.made_by);
    return symbol;
}

struct step_sweep {
    const struct step_reader *reader;
    struct lookup *lookup;
    address_step_vector *steps;
};

static bool examine(struct source *source, const struct indexed_file *file, hit_vector *hits,
                    GString *found, void *data, GError **error G_GNUC_UNUSED)
{
    const struct step_sweep *sweep = data;
    const struct target *target = sweep->reader->pointers->target;
    if (target && target_excludes_file(target, file->path))
        return true;
    g_autoptr(address_step_vector) steps = address_step_vector_new();
    lookup_hits(sweep->lookup, source, hits);
    VECTOR_FOREACH (const struct hit, hit, hits)
        sweep->reader->read(sweep->reader, source, hit, steps);
    VECTOR_FOREACH (struct address_step, step, steps) {
        if (target && target_excludes_arm(target, source, step->offset))
            continue;
        step->file = *file;
        step->line = source_line_number(source, step->offset);
        g_string_append_len(found, (const char *)step, sizeof *step);
    }
    return true;
}

static bool take(const struct indexed_file *file G_GNUC_UNUSED, struct slice found, void *data)
{
    const struct step_sweep *sweep = data;
    for (size_t at = 0; at < found.length; at += sizeof(struct address_step))
        memcpy(vector_push(sweep->steps), found.data + at, sizeof(struct address_step));
    return true;
}

bool steps_read(struct step_reader *reader, struct lookup_request request,
                address_step_vector *steps, GError **error)
{
    struct pointers *pointers = reader->pointers;
    request.files_max = MAX(MIN(reader->files_left, pointers->files_left), 1);
    g_autoptr(Lookup) lookup = lookup_new(pointers->snapshot, &request, error);
    if (!lookup)
        return false;
    g_autoptr(file_vector) files = file_vector_new();
    VECTOR_FOREACH (const struct indexed_file, file, lookup_files(lookup))
        if (language_is_c_family(file->language))
            *vector_push(files) = *file;
    if (lookup_is_too_large(lookup) ||
        files->count > MIN(reader->files_left, pointers->files_left)) {
        reader->is_cut = true;
        return true;
    }
    reader->files_left -= files->count;
    pointers->files_left -= files->count;
    reader->is_by_spelling = selector_is_by_spelling(lookup_selector(lookup));
    struct step_sweep sweep = {reader, lookup, steps};
    return (!pointers->target || target_survey(pointers->target, files, error)) &&
           sweep_files(pointers->snapshot, files,
                       &(struct sweep_job){examine, take, &sweep, .stream = NULL}, error);
}

struct lookup_request steps_request(const struct symbol *symbol, enum role role, unsigned access)
{
    return (struct lookup_request){.name = symbol->path ? NULL : symbol->name,
                                   .at = {symbol->path, .offset = symbol->offset},
                                   .roles = BIT(role),
                                   .access = access,
                                   .only_written = true};
}

bool pointer_queue_add(pointer_queue *queue, const struct address_step *step, bool is_unsure)
{
    VECTOR_FOREACH (struct reached_pointer, known, queue) {
        if (pointer_key(&known->by.symbol) == pointer_key(&step->symbol)) {
            known->is_unsure &= is_unsure;
            return true;
        }
    }
    if (queue->count == POINTERS_FOLLOWED_MAX)
        return false;
    *vector_push(queue) = (struct reached_pointer){*step, is_unsure};
    return true;
}
