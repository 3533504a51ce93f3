#include "query/files/export.h"

#include "query/symbols/occurrence_json.h"
#include "snapshot/files.h"
#include "store/export.h"

struct exporter {
    struct export_writer *writer;
    struct source *source;
    hit_vector *hits;
    GString *scope;
    struct export_totals *totals;
};

/* Takes over the reference to `value`. */
static char *dump(json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    return text;
}

static bool export_hit(struct exporter *exporter, const struct hit *hit, GError **error)
{
    struct source *source = exporter->source;
    struct line line = source_line_at(source, hit->offset);
    source_qualified_scope(source, hit->offset, exporter->scope);
    g_autofree char *conditions = dump(conditions_json(source, hit->offset));
    g_autofree char *access = dump(access_json(hit->access));
    struct exported_occurrence row = {
        .name = hit->name,
        .line = line.number,
        .column = hit->offset - line.offset + 1,
        .role = role_name(hit->role),
        .kind = kind_name(hit->kind),
        .scope = source_function_at(source, hit->offset).name,
        .qualified_scope = exporter->scope->len ? exporter->scope->str : NULL,
        .macro = source_macro_at(source, hit->offset).name,
        .conditions = conditions,
        .access = access,
        .precise = hit->entity != NULL,
    };
    return export_writer_add_occurrence(exporter->writer, &row, error);
}

static bool export_file(struct exporter *exporter, const struct indexed_file *file, GError **error)
{
    struct exported_file row = {
        .path = file->path,
        .language = language_name(source_language(exporter->source)),
        .size = file->size,
        .lines = source_line_count(exporter->source),
    };
    if (!export_writer_add_file(exporter->writer, &row, error))
        return false;
    for (struct hit_range range = source_ranges(exporter->source); hit_range_next(&range);) {
        source_hits_in(exporter->source, &range, exporter->hits);
        exporter->totals->occurrences += (int64_t)exporter->hits->count;
        for (size_t i = 0; i < exporter->hits->count; i++)
            if (!export_hit(exporter, &exporter->hits->items[i], error))
                return false;
    }
    return source_check(exporter->source, error);
}

bool query_export(struct snapshot *snapshot, const char *path, struct export_totals *totals,
                  GError **error)
{
    g_autoptr(file_vector) files = snapshot_files(snapshot, "", error);
    struct export_writer *writer =
        files ? export_writer_new(path, snapshot_index_path(snapshot), error) : NULL;
    if (!writer)
        return false;

    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(GString) scope = g_string_new(NULL);
    struct exporter exporter = {writer, source_new(), hits, scope, totals};
    *totals = (struct export_totals){.files = (int64_t)files->count};
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const struct indexed_file *file = &files->items[i];
        ok = source_load(exporter.source, snapshot, file, error) &&
             export_file(&exporter, file, error);
    }
    ok = ok && export_writer_finish(writer, error);
    source_free(exporter.source);
    export_writer_free(writer);
    return ok;
}
