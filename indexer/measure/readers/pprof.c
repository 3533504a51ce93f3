/* pprof's protocol buffer, as Go, gperftools and many profiling services write it. */
#include "measure/readers/frame_label.h"

#include "pprof.pb-c.h"

enum { SIZE_LIMIT_MB = 256 };

struct pprof {
    struct samples *samples;
    const Pprof__Profile *profile;
    GHashTable *mappings, *locations, *functions; /* by the address of an id */
    bool is_sound;                                /* all that it refers to is there */
};

static const char *string_at(struct pprof *reader, uint64_t place)
{
    reader->is_sound &= place < reader->profile->n_strings;
    return reader->is_sound ? reader->profile->strings[place] : "";
}

static const void *item_with(struct pprof *reader, GHashTable *items, uint64_t id)
{
    const void *item = g_hash_table_lookup(items, &id);
    reader->is_sound &= item != NULL;
    return item;
}

/* Gives the place of the metric to read, or NONE. The default is the last, as for pprof. */
static uint32_t choose_metric(struct pprof *reader)
{
    const Pprof__Profile *profile = reader->profile;
    uint32_t chosen = NONE;
    if (profile->default_metric)
        samples_accept_event(reader->samples, string_at(reader, profile->default_metric));
    for (size_t i = profile->n_metrics; i-- > 0;)
        if (samples_accept_event(reader->samples, string_at(reader, profile->metrics[i]->name)))
            chosen = (uint32_t)i;
    if (chosen == NONE)
        return NONE;
    const char *unit = string_at(reader, profile->metrics[chosen]->unit);
    if (*unit && strcmp(unit, "count") != 0)
        reader->samples->unit = g_strconcat(reader->samples->event, " ", unit, NULL);
    return chosen;
}

static bool is_script(const char *path)
{
    static const char *const suffixes[] = {".py", ".js",  ".mjs", ".cjs", ".ts",
                                           ".rb", ".lua", ".php", NULL};
    const char *dot = strrchr(path, '.');
    return dot && g_strv_contains(suffixes, dot);
}

static void describe_line(struct pprof *reader, const Pprof__Line *line, struct site *site)
{
    const Pprof__Function *function = item_with(reader, reader->functions, line->function);
    if (!function)
        return;
    const char *name = string_at(reader, function->name), *file = string_at(reader, function->file);
    const char *symbol = string_at(reader, function->symbol);
    /* Only a mangled name keeps overloads apart. */
    name = g_str_has_prefix(symbol, "_Z") || !*name ? symbol : name;
    site->symbol = *name ? samples_string(reader->samples, name) : site->symbol;
    site->line = line->line <= UINT32_MAX ? (uint32_t)line->line : 0;
    if (is_script(file)) {
        site_set_script(reader->samples, site, file);
        site->first_line = function->first_line <= UINT32_MAX ? (uint32_t)function->first_line : 0;
    } else if (*file) {
        site->file = samples_string(reader->samples, file);
    }
}

/* The sites of a location, outermost first. The caller owns them. */
static u32_vector *sites_of(struct pprof *reader, const Pprof__Location *location)
{
    const Pprof__Mapping *mapping = g_hash_table_lookup(reader->mappings, &location->mapping);
    const char *object = mapping ? string_at(reader, mapping->object) : "";
    struct site bare = {samples_string(reader->samples, "[unknown]"), NONE,
                        .object = *object ? samples_string(reader->samples, object) + 1 : 0};
    u32_vector *sites = u32_vector_new();
    for (size_t i = location->n_lines; i-- > 0;) {
        struct site site = bare;
        site.flags = sites->count ? SITE_INLINED | SITE_UNQUALIFIED : 0;
        describe_line(reader, location->lines[i], &site);
        *vector_push(sites) = samples_site(reader->samples, site);
    }
    if (sites->count == 0)
        *vector_push(sites) = samples_site(reader->samples, bare);
    return sites;
}

static void read_sample(struct pprof *reader, const Pprof__Sample *sample, uint64_t cost)
{
    struct samples *samples = reader->samples;
    uint32_t stack = NONE;
    for (size_t i = sample->n_locations; i-- > 0;) {
        const u32_vector *sites = item_with(reader, reader->locations, sample->locations[i]);
        for (size_t j = 0; sites && j < sites->count; j++)
            stack = samples_stack(samples, stack, samples->sites.items[sites->items[j]]);
    }
    if (stack == NONE)
        stack = samples_stack(samples, NONE,
                              (struct site){samples_string(samples, "[unknown]"), .file = NONE});
    samples_charge(samples, stack, cost);
}

static void free_sites(void *sites)
{
    u32_vector_free(sites);
}

static void read_profile(struct input *input, struct samples *samples,
                         const Pprof__Profile *profile)
{
    g_autoptr(GHashTable) mappings = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) functions = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) locations =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_sites);
    struct pprof reader = {samples,   profile,   mappings,
                           locations, functions, profile->n_metrics > 0};
    for (size_t i = 0; i < profile->n_mappings; i++)
        g_hash_table_insert(mappings, &profile->mappings[i]->id, profile->mappings[i]);
    for (size_t i = 0; i < profile->n_functions; i++)
        g_hash_table_insert(functions, &profile->functions[i]->id, profile->functions[i]);
    for (size_t i = 0; i < profile->n_locations; i++)
        g_hash_table_insert(locations, &profile->locations[i]->id,
                            sites_of(&reader, profile->locations[i]));

    uint32_t metric = choose_metric(&reader);
    for (size_t i = 0; metric != NONE && reader.is_sound && i < profile->n_samples; i++) {
        const Pprof__Sample *sample = profile->samples[i];
        reader.is_sound = sample->n_values == profile->n_metrics;
        if (reader.is_sound && sample->values[metric] < 0)
            input_refuse(input, "it has negative costs, as a difference of two profiles does; "
                                "import both, and compare them with --baseline");
        else if (reader.is_sound && sample->values[metric] > 0)
            read_sample(&reader, sample, (uint64_t)sample->values[metric]);
    }
    if (!reader.is_sound)
        input_refuse(input,
                     "this pprof profile is truncated or damaged: it refers to what it lacks");
}

bool pprof_starts(struct slice start)
{
    /* Its first byte is the tag of a field, and small numbers soon follow, which text lacks. */
    enum { LOOKED_AT = 64 };
    static const char tags[] = "\x0a\x12\x1a\x22\x2a\x32\x38\x40\x48\x50\x5a\x60\x68\x6a\x70";
    bool has_number = false;
    for (size_t i = 1; i < MIN(start.length, LOOKED_AT); i++)
        has_number |= (uint8_t)start.data[i] < '\t';
    return has_number && start.data[0] && strchr(tags, start.data[0]);
}

void pprof_read(struct input *input, struct samples *samples)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (struct slice more; (more = input_bytes(input, SIZE_MAX, -1)).length;)
        if (append_slice(bytes, more)->len > (size_t)SIZE_LIMIT_MB << 20)
            input_refuse(input, "a pprof profile may have %d MB, unpacked", SIZE_LIMIT_MB);
    if (!input_check(input, NULL))
        return;
    Pprof__Profile *profile = pprof__profile__unpack(NULL, bytes->len, (uint8_t *)bytes->str);
    if (!profile) {
        input_refuse(input, "this is no pprof profile, or a truncated one");
        return;
    }
    read_profile(input, samples, profile);
    pprof__profile__free_unpacked(profile, NULL);
}
