#include "measure/coverage_baseline.h"

#include "measure/placed_file.h"
#include "util/order.h"

static bool has_run(const struct coverage_record *record, uint32_t number)
{
    VECTOR_FOREACH_BETWEEN (struct covered_line, line, &record->lines, line, number, number)
        return line->hits > 0;
    return false;
}

/* `old_file` is NULL if the baseline lacks the file. */
static void compare_lines(struct coverage_change *change, const struct coverage_record *now,
                          const struct import_file *old_file, struct placed_file *old)
{
    u32_vector *old_lines = &old->carry.lines;
    vector_sort(old_lines, compare_u32);
    VECTOR_FOREACH (const struct covered_line, line, &now->lines) {
        bool is_new = !old_file ||
                      (old_file->is_edited && !vector_search(old_lines, &line->line, compare_u32));
        bool ran_before = has_run(&old->coverage, line->line);
        if (line->hits ? !ran_before : ran_before || is_new)
            *vector_push(&change->lines[line->hits ? LINES_GAINED
                                        : is_new   ? LINES_NEW_UNRUN
                                                   : LINES_LOST]) = line->line;
    }
}

struct import_pair {
    struct snapshot *snapshot;
    const struct import *import, *baseline;
};

/* One of the two files may be NULL. */
static bool compare_files(const struct import_pair *comparison, const struct import_file *new_file,
                          const struct import_file *old_file, struct coverage_change *change,
                          GError **error)
{
    change->is_known = (!new_file || import_file_is_placed(new_file)) &&
                       (!old_file || import_file_is_placed(old_file));
    if (!change->is_known)
        return true;
    struct placed_file new = {0}, old = {0};
    struct snapshot *snapshot = comparison->snapshot;
    bool ok =
        (!new_file || placed_file_load(&new, comparison->import, new_file, snapshot, error)) &&
        (!old_file || placed_file_load(&old, comparison->baseline, old_file, snapshot, error));
    compare_lines(change, &new.coverage, old_file, &old);
    VECTOR_FOREACH (const struct covered_line, line, &old.coverage.lines)
        if (!new_file && line->hits)
            *vector_push(&change->lines[LINES_LOST]) = line->line;
    placed_file_release(&new);
    placed_file_release(&old);
    return ok;
}

coverage_change_vector *coverage_changes(struct snapshot *snapshot, const struct import *import,
                                         const struct import *baseline, const char *path,
                                         GError **error)
{
    g_autoptr(import_file_vector) new = measure_import_files(snapshot, import, path, true, error);
    g_autoptr(import_file_vector) old =
        new ? measure_import_files(snapshot, baseline, path, true, error) : NULL;
    if (!old)
        return NULL;
    struct import_pair comparison = {snapshot, import, baseline};
    g_autoptr(coverage_change_vector) changes = coverage_change_vector_new();
    for (size_t i = 0, j = 0; i < new->count || j < old->count;) {
        int order = i == new->count   ? 1
                    : j == old->count ? -1
                                      : strcmp(new->items[i].path, old->items[j].path);
        struct import_file *new_file = order <= 0 ? &new->items[i++] : NULL;
        const struct import_file *old_file = order >= 0 ? &old->items[j++] : NULL;
        if (order > 0 && !import_file_is_placed(old_file))
            continue;
        struct coverage_change *change = vector_push(changes);
        *change = (struct coverage_change){0};
        if (!compare_files(&comparison, new_file, old_file, change, error))
            return NULL;
        if (order > 0) {
            change->file.path = g_strdup(old_file->path);
        } else {
            change->file = *new_file;
            *new_file = (struct import_file){0};
        }
    }
    return g_steal_pointer(&changes);
}

bool coverage_change_is_news(const struct coverage_change *change)
{
    size_t count = 0;
    for (int kind = 0; kind < LINE_CHANGE_COUNT; kind++)
        count += change->lines[kind].count;
    return count > 0 || !change->is_known;
}

const char *line_change_title(enum line_change change)
{
    static const char *const titles[LINE_CHANGE_COUNT] = {"Gained", "Lost", "New, never run"};
    return titles[change];
}
