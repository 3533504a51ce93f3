/* The output of `gcov --json-format`: a document for each translation unit. A line is listed once
 * for each instance of a template, and those are summed as lcov sums them. */
#include "measure/readers/json.h"
#include "measure/readers/tracefile.h"

static bool read_line(struct coverage_record *record, const json_t *entry)
{
    const json_t *number = json_object_get(entry, "line_number");
    const json_t *count = json_object_get(entry, "count");
    struct covered_line line = {.line = json_line(number), .hits = json_count(count)};
    *vector_push(&record->lines) = line;
    size_t i;
    const json_t *branch;
    json_array_foreach (json_object_get(entry, "branches"), i, branch)
        *vector_push(&record->branches) =
            (struct covered_branch){.line = line.line,
                                    .branch = i,
                                    .taken = json_count(json_object_get(branch, "count")),
                                    .is_evaluated = line.hits > 0,
                                    .is_exception = json_is_true(json_object_get(branch, "throw"))};
    return json_is_number(number) && json_is_number(count);
}

static bool read_file(struct tracefile *tracefile, const json_t *entry, const char *folder)
{
    const char *name = json_string_value(json_object_get(entry, "file"));
    const json_t *lines = json_object_get(entry, "lines"), *item;
    if (!name || !*name || !json_is_array(lines))
        return false;
    g_autofree char *path = folder && g_path_is_absolute(folder)
                                ? g_canonicalize_filename(name, folder)
                                : g_strdup(name);
    struct traced_file *file = tracefile_file(tracefile, path);
    bool ok = true;
    size_t i;
    json_array_foreach (lines, i, item)
        ok &= read_line(&file->record, item);
    json_array_foreach (json_object_get(entry, "functions"), i, item)
        ok &= tracefile_add_function(tracefile, file,
                                     json_string_value(json_object_get(item, "name")),
                                     json_line(json_object_get(item, "start_line")),
                                     json_count(json_object_get(item, "execution_count")));
    traced_file_tidy(file);
    return ok;
}

void gcov_read(struct input *input, struct tracefile *tracefile)
{
    for (json_t *unit; (unit = input_json(input)); json_decref(unit)) {
        const char *folder = json_string_value(json_object_get(unit, "current_working_directory"));
        const json_t *files = json_object_get(unit, "files"), *file;
        bool ok = json_is_array(files);
        size_t i;
        json_array_foreach (files, i, file)
            ok &= read_file(tracefile, file, folder);
        if (!ok)
            input_refuse(input,
                         "expected files, lines and functions as 'gcov --json-format' has them");
    }
    if (!tracefile_settle(tracefile))
        input_refuse(input, "the file has no line counts");
}
