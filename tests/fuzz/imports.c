/* Any bytes as a file to import, as a symbol, and as an import's stored records. */
#include "fuzz.h"

#include "facts/demangle.h"
#include "measure/import/costs.h"
#include "measure/readers/format.h"
#include "measure/readers/tracefile.h"
#include "util/count.h"

#include <sys/mman.h>
#include <unistd.h>

static void check_tracefile(struct input *input, const struct format *format)
{
    struct tracefile tracefile;
    tracefile_init(&tracefile);
    format->read_coverage(input, &tracefile);
    GHashTableIter files;
    g_hash_table_iter_init(&files, tracefile.files);
    for (void *item; g_hash_table_iter_next(&files, NULL, &item);) {
        const struct traced_file *file = item;
        g_autoptr(GBytes) bytes = coverage_record_write(&file->record);
        struct coverage_record again = {0};
        g_assert_true(coverage_record_read(&again, bytes));
        g_assert_cmpuint(again.lines.count, ==, file->record.lines.count);
        for (size_t i = 1; i < again.lines.count; i++)
            g_assert_cmpuint(again.lines.items[i - 1].line, <, again.lines.items[i].line);
        coverage_record_release(&again);
    }
    tracefile_release(&tracefile);
}

/* With each symbol for a function, the self costs must add up to the whole. */
static void check_costs(const struct samples *samples)
{
    struct attribution attribution = {0};
    VECTOR_FOREACH (const struct site, site, &samples->sites)
        *vector_push(&attribution.sites) = (struct resolved_site){site->symbol, site->file, NULL};
    struct costs costs = {0};
    costs_add_up(&costs, samples, &attribution);
    uint64_t sum = 0;
    VECTOR_FOREACH (const struct account, account, &costs.functions.accounts) {
        g_assert_cmpuint(account->cost.self, <=, account->cost.total);
        count_add(&sum, account->cost.self);
    }
    g_assert_cmpuint(sum, ==, samples->cost);
    costs_release(&costs);
    vector_release(&attribution.sites);
}

static void check_profile(struct input *input, const struct format *format)
{
    struct samples samples;
    samples_init(&samples, NULL);
    format->read_profile(input, &samples);
    if (input_check(input, NULL))
        check_costs(&samples);
    samples_release(&samples);
}

static void check_file(const uint8_t *data, size_t size)
{
    int file = memfd_create("input", 0);
    g_assert_true(pwrite(file, data, size, 0) == (ssize_t)size);
    struct input *input = input_new(file, "input");
    const struct format *format = format_recognise(input);
    if (format && format->read_profile)
        check_profile(input, format);
    else if (format)
        check_tracefile(input, format);
    input_free(input);
}

static void check_records(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    struct coverage_record coverage = {0};
    struct heat_record heat = {0};
    struct profile_record profile = {0};
    coverage_record_read(&coverage, bytes);
    heat_record_read(&heat, bytes);
    profile_record_read(&profile, bytes);
    coverage_record_release(&coverage);
    heat_record_release(&heat);
    profile_record_release(&profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_file(data, size);
    check_records(data, size);
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    struct linker_symbol symbol = linker_symbol_parse(text);
    linker_symbol_release(&symbol);
    return 0;
}
