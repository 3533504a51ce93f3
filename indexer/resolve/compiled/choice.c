/* Chooses among the functions that a symbol may be, by where a sample of it was taken. */
#include "resolve/compiled/compiled.h"

/* Added to a fit, and greater than any. */
enum { IN_FILE = 4, ON_LINE = 8 };

static bool could_have_run(const struct compiled_sample *sample,
                           const struct compiled_candidate *candidate)
{
    return sample->is_generated
               ? !candidate->is_compiled
               : !sample->object_is_foreign && (!sample->has_object || candidate->is_compiled);
}

void compiled_choice_offer(struct compiled_choice *choice, const struct compiled_sample *sample,
                           const struct compiled_candidate *candidate)
{
    uint32_t rank = sample->is_unqualified ? FIT_PARTLY : candidate->fit;
    if (rank && candidate->has_file)
        rank += candidate->has_line ? ON_LINE : IN_FILE * sample->file_is_unit;
    bool is_by_line = rank >= ON_LINE;
    if (rank && rank >= choice->rank && (is_by_line || could_have_run(sample, candidate)))
        *choice = (struct compiled_choice){
            candidate->function, rank > choice->rank ? 1 : choice->ties + 1, rank, is_by_line};
}

/* Python starts a function at its first decorator. */
static bool is_decorator(struct source *source, uint32_t number)
{
    return slice_starts_with(slice_skip_space(source_line(source, number).text), slice_of("@"));
}

struct script_function resolve_script_function(struct source *source, const char *symbol,
                                               uint32_t line)
{
    const char *name = symbol;
    for (const char *at = name; (at = strpbrk(at, ". "));)
        name = ++at;
    bool wants_next = is_decorator(source, line);
    struct script_function found = {0};
    g_autoptr(hit_vector) hits = hit_vector_new();
    if (*name)
        source_hits_of(source, slice_of(name), hits);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct extent extent = source_function_at(source, hit->offset);
        if (hit->role != ROLE_DEF || !extent.name.data || extent.name_offset != hit->offset)
            continue;
        bool has_started = source_line_at(source, extent.start).number <= line;
        bool has_line =
            (wants_next || has_started) && line <= source_line_at(source, extent.end - 1).number;
        if (has_line || !found.has_line)
            found = (struct script_function){found.count, has_line, extent};
        wants_next &= has_started;
        found.count++;
    }
    return found;
}
