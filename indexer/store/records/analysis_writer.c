#include "store/records/analysis_writer.h"

#include "store/records/analysis_format.h"

enum { NAMES_PER_BUCKET = 16, OCCURRENCE_BYTES_MAX = 5 * VARINT_MAX_BYTES };

/* One name with its occurrences. */
struct group {
    uint32_t hash, size;
};

struct analysis_writer {
    const struct analysis *analysis;
    byte_vector strings, facts, buckets, names, regions, conditions, spans, clauses;
    u32_vector string_of;        /* by word: its offset in `strings`, or NONE */
    u32_vector first_occurrence; /* by word */
    u32_vector next_occurrence;  /* by occurrence, of the same word */
    byte_vector groups;          /* in the order of words, which is nearly that of the text */
    VECTOR(struct group) listed_groups;
    u32_vector bucket_ends;
    u32_vector region_order, region_rank;
    u32_vector listed_facts;
    uint16_t fact_number[FACT_LIMIT]; /* its place in the list plus one, or 0 */
};

struct analysis_writer *analysis_writer_new(void)
{
    return g_new0(struct analysis_writer, 1);
}

void analysis_writer_free(struct analysis_writer *writer)
{
    if (!writer)
        return;
    void *buffers[] = {
        writer->strings.items,         writer->facts.items,        writer->buckets.items,
        writer->names.items,           writer->regions.items,      writer->conditions.items,
        writer->spans.items,           writer->string_of.items,    writer->first_occurrence.items,
        writer->next_occurrence.items, writer->groups.items,       writer->listed_groups.items,
        writer->bucket_ends.items,     writer->region_order.items, writer->region_rank.items,
        writer->listed_facts.items,    writer->clauses.items,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        g_free(buffers[i]);
    g_free(writer);
}

static void fill_with_none(u32_vector *vector, size_t count)
{
    vector_resize(vector, count);
    if (count)
        memset(vector->items, 0xff, count * sizeof *vector->items);
}

/* 0 for NONE, else the string's offset plus one. */
static uint32_t string_reference(struct analysis_writer *writer, uint32_t word)
{
    if (word == NONE)
        return 0;
    uint32_t *offset = &writer->string_of.items[word];
    if (*offset == NONE) {
        *offset = (uint32_t)writer->strings.count;
        put_slice(&writer->strings, word_table_text(&writer->analysis->words, word));
    }
    return *offset + 1;
}

/* A name is nearly always the bytes at its place in the text, and then costs only its length. */
static void put_name(struct analysis_writer *writer, byte_vector *out, uint32_t word,
                     uint32_t offset)
{
    struct slice name = word_table_text(&writer->analysis->words, word);
    struct slice text = writer->analysis->text;
    struct slice written = {text.data + offset, text.length - offset};
    if (name.data == written.data || slice_starts_with(written, name))
        put_varint(out, name.length << 1);
    else
        put_varint(out, (uint64_t)string_reference(writer, word) << 1 | 1);
}

static uint32_t fact_number(struct analysis_writer *writer, uint32_t facts)
{
    if (G_UNLIKELY(writer->fact_number[facts] == 0)) {
        *vector_push(&writer->listed_facts) = facts;
        writer->fact_number[facts] = (uint16_t)writer->listed_facts.count;
        put_varint(&writer->facts, facts);
    }
    return writer->fact_number[facts] - 1U;
}

static uint32_t facts_of(const struct occurrence *occurrence, uint32_t length, uint32_t binding)
{
    uint32_t facts = occurrence->role | (uint32_t)occurrence->kind << FACT_KIND_SHIFT |
                     (uint32_t)occurrence->access << FACT_ACCESS_SHIFT |
                     (occurrence->initialised ? FACT_INITIALISED : 0) |
                     (occurrence->heads_function ? FACT_HEADS_FUNCTION : 0) |
                     (occurrence->feeds_macro ? FACT_FEEDS_MACRO : 0) |
                     (occurrence->qualifier != NONE ? FACT_QUALIFIED : 0) |
                     (occurrence->length != length ? FACT_LENGTH_GIVEN : 0);
    if (occurrence->binding == NONE)
        return facts;
    uint32_t implied = occurrence->role == ROLE_REF ? binding : occurrence->offset;
    return facts | FACT_BOUND | (occurrence->binding != implied ? FACT_BINDING_GIVEN : 0);
}

static void put_occurrences(struct analysis_writer *writer, uint32_t word)
{
    byte_vector *groups = &writer->groups;
    const struct occurrence *occurrences = writer->analysis->occurrences.items;
    const uint32_t *next = writer->next_occurrence.items;
    uint32_t length = writer->analysis->words.words.items[word].length;
    uint32_t offset = 0;
    uint32_t binding = NONE;
    uint32_t last_facts = NONE;
    for (uint32_t at = writer->first_occurrence.items[word]; at != NONE; at = next[at]) {
        const struct occurrence occurrence = occurrences[at];
        uint32_t facts = facts_of(&occurrence, length, binding);
        vector_reserve(groups, groups->count + OCCURRENCE_BYTES_MAX);
        uint8_t *out = groups->items + groups->count;
        out = varint_write_unpredictable(out,
                                         (occurrence.offset - offset) << 1 | (facts != last_facts));
        /* Written in any case and kept only if it has changed, which no branch could foresee. */
        uint8_t *after = varint_write(out, fact_number(writer, facts));
        out += (size_t)(after - out) & -(size_t)(facts != last_facts);
        if (facts & FACT_BINDING_GIVEN)
            out = varint_write(out, occurrence.binding);
        if (facts & FACT_QUALIFIED)
            out = varint_write(out, string_reference(writer, occurrence.qualifier));
        if (facts & FACT_LENGTH_GIVEN)
            out = varint_write(out, occurrence.length);
        groups->count = (size_t)(out - groups->items);
        offset = occurrence.offset;
        binding = facts & FACT_BOUND ? occurrence.binding : binding;
        last_facts = facts;
    }
}

static void list_groups(struct analysis_writer *writer)
{
    const struct analysis *analysis = writer->analysis;
    size_t words = analysis->words.words.count;
    fill_with_none(&writer->first_occurrence, words);
    vector_resize(&writer->next_occurrence, analysis->occurrences.count);
    uint32_t *first = writer->first_occurrence.items;
    for (uint32_t at = (uint32_t)analysis->occurrences.count; at-- > 0;) {
        uint32_t word = analysis->occurrences.items[at].word;
        writer->next_occurrence.items[at] = first[word];
        first[word] = at;
    }
    writer->groups.count = writer->listed_groups.count = 0;
    for (uint32_t word = 0; word < words; word++) {
        if (first[word] == NONE)
            continue;
        size_t start = writer->groups.count;
        put_name(writer, &writer->groups, word, analysis->occurrences.items[first[word]].offset);
        put_occurrences(writer, word);
        *vector_push(&writer->listed_groups) = (struct group){
            analysis->words.words.items[word].hash, (uint32_t)(writer->groups.count - start)};
    }
}

/* A counting sort of the groups by bucket. Each gains its tag and its size. */
static void put_names(struct analysis_writer *writer)
{
    list_groups(writer);
    unsigned bits = g_bit_storage(writer->listed_groups.count / NAMES_PER_BUCKET) - 1;
    uint32_t mask = (1U << bits) - 1;
    vector_resize(&writer->bucket_ends, mask + 1);
    uint32_t *ends = memset(writer->bucket_ends.items, 0, (mask + 1) * sizeof *ends);
    VECTOR_FOREACH (const struct group, group, &writer->listed_groups)
        ends[group->hash & mask] += 1 + varint_size(group->size) + group->size;

    put_varint(&writer->buckets, bits);
    uint32_t total = 0;
    for (uint32_t bucket = 0; bucket <= mask; bucket++) {
        uint32_t size = ends[bucket];
        put_varint(&writer->buckets, size);
        ends[bucket] = total;
        total += size;
    }
    vector_resize(&writer->names, total);
    const uint8_t *from = writer->groups.items;
    VECTOR_FOREACH (const struct group, group, &writer->listed_groups) {
        uint8_t *out = writer->names.items + ends[group->hash & mask];
        *out = name_tag(group->hash);
        out = mempcpy(varint_write(out + 1, group->size), from, group->size);
        from += group->size;
        ends[group->hash & mask] = (uint32_t)(out - writer->names.items);
    }
}

/* Outer regions first. */
static int compare_regions(const void *a, const void *b, void *regions)
{
    const struct region *left = (const struct region *)regions + *(const uint32_t *)a;
    const struct region *right = (const struct region *)regions + *(const uint32_t *)b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return (left->end < right->end) - (left->end > right->end);
}

static void put_regions(struct analysis_writer *writer)
{
    const struct analysis *analysis = writer->analysis;
    uint32_t count = (uint32_t)analysis->regions.count;
    vector_resize(&writer->region_order, count);
    vector_resize(&writer->region_rank, count);
    for (uint32_t i = 0; i < count; i++)
        writer->region_order.items[i] = i;
    g_qsort_with_data(writer->region_order.items, (int)count, sizeof(uint32_t), compare_regions,
                      analysis->regions.items);
    for (uint32_t rank = 0; rank < count; rank++)
        writer->region_rank.items[writer->region_order.items[rank]] = rank;

    byte_vector *out = &writer->regions;
    uint32_t start = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        const struct region *region = &analysis->regions.items[writer->region_order.items[rank]];
        uint32_t parent = region->parent == NONE ? rank : writer->region_rank.items[region->parent];
        put_varint(out, region->start - start);
        put_varint(out, region->end - region->start);
        put_varint(out, region->kind);
        /* Only a macro's name comes before its region. */
        put_varint(out, region->kind == KIND_MACRO ? region->start - region->name_offset
                                                   : region->name_offset - region->start);
        put_name(writer, out, region->word, region->name_offset);
        if (region->kind != KIND_MACRO) {
            put_varint(out, string_reference(writer, region->qualifier));
            put_varint(out, parent < rank ? rank - parent : 0);
        }
        start = region->start;
    }
}

static void put_conditions(struct analysis_writer *writer)
{
    uint32_t start = 0;
    for (uint32_t i = 0; i < writer->analysis->conditions.count; i++) {
        const struct condition *arm = &writer->analysis->conditions.items[i];
        put_varint(&writer->conditions, arm->start - start);
        put_varint(&writer->conditions, arm->end - arm->start);
        put_varint(&writer->conditions, string_reference(writer, arm->expression));
        put_varint(&writer->conditions, arm->previous == NONE ? 0 : i - arm->previous);
        start = arm->start;
    }
}

static void put_spans(struct analysis_writer *writer)
{
    uint32_t end = 0;
    VECTOR_FOREACH (const struct span, span, &writer->analysis->spans) {
        put_varint(&writer->spans, (uint64_t)(span->start - end) << 2 | span->kind);
        put_varint(&writer->spans, span->end - span->start);
        end = span->end;
    }
}

static void put_clauses(struct analysis_writer *writer)
{
    uint32_t start = 0;
    VECTOR_FOREACH (const struct module_clause, clause, &writer->analysis->clauses) {
        put_varint(&writer->clauses, clause->kind);
        put_varint(&writer->clauses, clause->start - start);
        put_varint(&writer->clauses, clause->end - clause->start);
        put_varint(&writer->clauses, clause->name_start);
        put_varint(&writer->clauses, clause->name_end - clause->name_start);
        start = clause->start;
    }
}

void analysis_write(struct analysis_writer *writer, const struct analysis *analysis,
                    byte_vector *out)
{
    writer->analysis = analysis;
    fill_with_none(&writer->string_of, analysis->words.words.count);
    put_names(writer);
    put_regions(writer);
    put_conditions(writer);
    put_spans(writer);
    put_clauses(writer);

    byte_vector *sections[] = {&writer->strings, &writer->facts,   &writer->buckets,
                               &writer->names,   &writer->regions, &writer->conditions,
                               &writer->spans,   &writer->clauses};
    struct slice language = slice_of(language_name(analysis->language));
    size_t size = VARINT_MAX_BYTES + language.length;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        size += VARINT_MAX_BYTES + sections[i]->count;
    vector_reserve(out, out->count + size);
    put_slice(out, language);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        put_slice(out, slice_of_bytes(sections[i]));
        sections[i]->count = 0;
    }
    VECTOR_FOREACH (const uint32_t, facts, &writer->listed_facts)
        writer->fact_number[*facts] = 0;
    writer->listed_facts.count = 0;
}
