#include "measure/placed_file.h"

/* Gives the fingerprint in the record; NULL is failure. */
static const struct fingerprint *read_record(struct placed_file *placed,
                                             const struct import *import,
                                             const struct import_file *file, GError **error)
{
    bool is_coverage = import->kind == IMPORT_COVERAGE;
    bool was_read = is_coverage ? coverage_record_read(&placed->coverage, file->record)
                                : heat_record_read(&placed->heat, file->record);
    return !import_check_record(import, was_read, error) ? NULL
           : is_coverage                                 ? &placed->coverage.fingerprint
                                                         : &placed->heat.fingerprint;
}

bool import_check_record(const struct import *import, bool was_read, GError **error)
{
    return was_read ||
           fail(error, ERROR_IMPORTS, "the import '%s' is damaged; import it again", import->name);
}

bool placed_file_read(struct placed_file *placed, const struct import *import,
                      const struct import_file *file, struct source *source, GError **error)
{
    if (!import_file_is_placed(file))
        return true;
    const struct fingerprint *measured = read_record(placed, import, file, error);
    if (!measured || !file->is_edited)
        return measured != NULL;
    struct fingerprint now = {0};
    fingerprint_take(&now, source);
    carry_between(&placed->carry, measured, &now);
    carry_coverage(&placed->carry, &placed->coverage);
    carry_heat(&placed->carry, &placed->heat);
    fingerprint_release(&now);
    return true;
}

bool placed_file_load(struct placed_file *placed, const struct import *import,
                      const struct import_file *file, struct snapshot *snapshot, GError **error)
{
    if (!file->is_edited)
        return placed_file_read(placed, import, file, NULL, error);
    g_autoptr(Source) source = source_new();
    return source_load_path(source, snapshot, file->path, error) &&
           placed_file_read(placed, import, file, source, error) && source_check(source, error);
}

void placed_file_release(struct placed_file *placed)
{
    coverage_record_release(&placed->coverage);
    heat_record_release(&placed->heat);
    carry_release(&placed->carry);
}

bool import_file_compare(struct import_file *file, const struct import *import,
                         struct source *source, GError **error)
{
    struct placed_file placed = {0};
    struct fingerprint now = {0};
    const struct fingerprint *measured = read_record(&placed, import, file, error);
    file->is_edited = measured && measured->lines.count > 0 && !file->stale;
    if (file->is_edited)
        fingerprint_take(&now, source);
    if (!file->is_edited || !fingerprints_have_same_code(measured, &now)) {
        g_free(file->stale);
        file->stale = g_strdup("the file has changed since the import");
    }
    fingerprint_release(&now);
    placed_file_release(&placed);
    return measured != NULL;
}
