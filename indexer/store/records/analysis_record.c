#include "store/records/analysis_record.h"

#include "store/records/analysis_format.h"
#include "util/hash.h"

enum { BUCKET_BITS_MAX = 28 };

static uint32_t text_size(const struct analysis_record *record)
{
    return (uint32_t)record->text->text.count;
}

static void finish(struct analysis_record *record, const struct reader *reader)
{
    record->is_damaged |= reader->failed;
}

static bool facts_make_sense(uint32_t facts)
{
    return (facts & FACT_ROLE_MASK) < ROLE_COUNT &&
           (facts >> FACT_KIND_SHIFT & FACT_KIND_MASK) < KIND_COUNT;
}

void analysis_record_open(struct analysis_record *record, struct slice bytes,
                          struct text_record *text)
{
    struct reader reader = reader_of(bytes);
    record->text = text;
    record->language = language_named(get_slice(&reader));
    record->strings = get_slice(&reader);
    struct reader facts = reader_of(get_slice(&reader));
    record->buckets = get_slice(&reader);
    record->names = get_slice(&reader);
    record->packed_regions = get_slice(&reader);
    record->packed_conditions = get_slice(&reader);
    record->packed_spans = get_slice(&reader);
    /* A record of format 1 ends here. */
    record->packed_clauses = reader.left ? get_slice(&reader) : slice_of("");
    record->saved = saved_form_read(&reader);
    record->is_damaged = reader.failed || reader.left;

    record->facts.count = record->regions.count = 0;
    record->conditions.count = record->spans.count = record->clauses.count = 0;
    while (facts.left) {
        uint32_t value = get_bounded(&facts, FACT_LIMIT - 1);
        if (facts_make_sense(value))
            *vector_push(&record->facts) = value;
        else
            reader_fail(&facts);
    }
    finish(record, &facts);
}

void analysis_record_release(struct analysis_record *record)
{
    vector_release(&record->facts);
    vector_release(&record->regions);
    vector_release(&record->conditions);
    vector_release(&record->spans);
    vector_release(&record->clauses);
}

static struct slice string_at(struct analysis_record *record, uint64_t reference)
{
    if (reference == 0)
        return slice_of("");
    struct reader reader = reader_of(record->strings);
    get_bytes(&reader, reference - 1);
    struct slice string = get_slice(&reader);
    finish(record, &reader);
    return string;
}

static struct stored_name get_name(struct analysis_record *record, struct reader *reader)
{
    uint32_t value = get_bounded(reader, UINT32_MAX);
    if (!(value & 1))
        return (struct stored_name){NULL, value >> 1};
    struct slice spelt = string_at(record, value >> 1);
    return (struct stored_name){spelt.data, (uint32_t)spelt.length};
}

static struct slice name_text(struct analysis_record *record, struct stored_name name,
                              uint32_t offset)
{
    return name.spelt ? (struct slice){name.spelt, name.length}
                      : text_record_range(record->text, offset, name.length);
}

struct slice analysis_record_region_name(struct analysis_record *record,
                                         const struct stored_region *region)
{
    return name_text(record, region->name, region->name_offset);
}

/* Names are in no order, so the end of the range cannot be known before all are read. */
static void add_hit(const struct hit *hit, uint32_t text_size, struct hit_range *range,
                    hit_vector *hits)
{
    *vector_push(hits) = *hit;
    while (hits->count > range->limit && MIN(range->end, text_size) - range->start > 1) {
        range->end = range->start + (MIN(range->end, text_size) - range->start) / 2;
        hit_range_filter(range, hits);
    }
}

static void read_occurrences(struct analysis_record *record, struct reader *reader,
                             struct slice name, struct hit_range *range, hit_vector *hits)
{
    uint32_t size = text_size(record);
    uint64_t offset = 0;
    uint32_t facts = 0;
    uint32_t binding = NONE;
    while (reader->left && offset < range->end) {
        uint32_t step = get_bounded(reader, UINT32_MAX);
        offset += step >> 1;
        if (step & 1) {
            uint64_t number = get_varint(reader);
            if (number < record->facts.count)
                facts = record->facts.items[number];
            else
                reader_fail(reader);
        }
        struct hit hit = {.name = name,
                          .offset = (uint32_t)offset,
                          .role = facts & FACT_ROLE_MASK,
                          .kind = facts >> FACT_KIND_SHIFT & FACT_KIND_MASK,
                          .access = facts >> FACT_ACCESS_SHIFT & FACT_ACCESS_MASK,
                          .initialised = facts & FACT_INITIALISED,
                          .feeds_macro = facts & FACT_FEEDS_MACRO,
                          .heads_function = facts & FACT_HEADS_FUNCTION};
        if (facts & FACT_BINDING_GIVEN)
            binding = get_bounded(reader, size);
        else if ((facts & FACT_BOUND) && hit.role != ROLE_REF)
            binding = hit.offset;
        hit.binding = facts & FACT_BOUND ? binding : NONE;
        hit.qualifier = string_at(record, facts & FACT_QUALIFIED ? get_varint(reader) : 0);
        hit.length = facts & FACT_LENGTH_GIVEN ? get_bounded(reader, size) : (uint32_t)name.length;
        if (hit.length == 0 || offset + hit.length > size)
            reader_fail(reader);
        if (!reader->failed && hit_range_holds(range, hit.offset))
            add_hit(&hit, size, range, hits);
    }
}

/* Appends the hits of a group, if it is that of `wanted` or that is NULL; returns whether so. */
static bool read_group(struct analysis_record *record, struct slice group,
                       const struct slice *wanted, struct hit_range *range, hit_vector *hits)
{
    struct reader reader = reader_of(group);
    struct stored_name stored = get_name(record, &reader);
    if (wanted && stored.length != wanted->length)
        return false;
    struct reader ahead = reader;
    uint32_t first = get_bounded(&ahead, UINT32_MAX) >> 1;
    if (first >= range->end)
        return false;
    struct slice name = name_text(record, stored, first);
    if (wanted && !slice_equal(name, *wanted))
        return false;
    read_occurrences(record, &reader, name, range, hits);
    finish(record, &reader);
    return true;
}

static struct slice bucket_of(struct analysis_record *record, uint32_t hash)
{
    struct reader sizes = reader_of(record->buckets);
    struct reader names = reader_of(record->names);
    uint32_t bucket = hash & ((1U << get_bounded(&sizes, BUCKET_BITS_MAX)) - 1);
    for (; bucket > 0 && sizes.left; bucket--)
        get_bytes(&names, get_varint(&sizes));
    struct slice groups = get_bytes(&names, get_varint(&sizes));
    finish(record, &sizes);
    finish(record, &names);
    return groups;
}

static void read_name(struct analysis_record *record, struct slice name, struct hit_range *range,
                      hit_vector *hits)
{
    uint32_t hash = word_hash(name);
    struct reader groups = reader_of(bucket_of(record, hash));
    while (groups.left) {
        uint8_t tag = get_byte(&groups);
        struct slice group = get_slice(&groups);
        if (tag == name_tag(hash) && read_group(record, group, &name, range, hits))
            break;
    }
    finish(record, &groups);
}

static void read_names(struct analysis_record *record, struct hit_range *range, hit_vector *hits)
{
    struct reader groups = reader_of(record->names);
    while (groups.left) {
        get_byte(&groups);
        read_group(record, get_slice(&groups), NULL, range, hits);
    }
    finish(record, &groups);
}

void analysis_record_hits_of(struct analysis_record *record, struct slice name, hit_vector *hits)
{
    read_name(record, name, &HIT_RANGE_WHOLE, hits);
}

void analysis_record_hits(struct analysis_record *record, hit_vector *hits)
{
    read_names(record, &HIT_RANGE_WHOLE, hits);
}

void analysis_record_hits_in(struct analysis_record *record, struct slice name,
                             struct hit_range *range, hit_vector *hits)
{
    if (name.data)
        read_name(record, name, range, hits);
    else
        read_names(record, range, hits);
}

static struct reader take_section(struct slice *section)
{
    struct reader reader = reader_of(*section);
    section->length = 0;
    return reader;
}

/* An index written as the distance back from `index`, with 0 for NONE. */
static uint32_t get_earlier(struct reader *reader, uint32_t index)
{
    uint32_t distance = get_bounded(reader, index);
    return distance ? index - distance : NONE;
}

void analysis_record_read_regions(struct analysis_record *record)
{
    struct reader reader = take_section(&record->packed_regions);
    uint32_t size = text_size(record);
    uint32_t start = 0;
    while (reader.left) {
        uint32_t index = (uint32_t)record->regions.count;
        struct stored_region region = {.qualifier = slice_of(""), .parent = NONE};
        region.start = start += get_bounded(&reader, size - start);
        region.end = start + get_bounded(&reader, size - start);
        region.kind = get_bounded(&reader, KIND_COUNT - 1);
        region.name_offset = region.kind == KIND_MACRO ? start - get_bounded(&reader, start)
                                                       : start + get_bounded(&reader, size - start);
        region.name = get_name(record, &reader);
        if (region.kind != KIND_MACRO) {
            region.qualifier = string_at(record, get_varint(&reader));
            region.parent = get_earlier(&reader, index);
        }
        region.outer = index - 1;
        while (region.outer != NONE && record->regions.items[region.outer].end <= start)
            region.outer = record->regions.items[region.outer].outer;
        *vector_push(&record->regions) = region;
    }
    finish(record, &reader);
}

void analysis_record_read_conditions(struct analysis_record *record)
{
    struct reader reader = take_section(&record->packed_conditions);
    uint32_t size = text_size(record);
    uint32_t start = 0;
    while (reader.left) {
        uint32_t index = (uint32_t)record->conditions.count;
        struct stored_condition arm = {.outer = index - 1};
        arm.start = start += get_bounded(&reader, size - start);
        arm.end = start + get_bounded(&reader, size - start);
        arm.expression = string_at(record, get_varint(&reader));
        arm.previous = get_earlier(&reader, index);
        while (arm.outer != NONE && record->conditions.items[arm.outer].end <= start)
            arm.outer = record->conditions.items[arm.outer].outer;
        *vector_push(&record->conditions) = arm;
    }
    finish(record, &reader);
}

void analysis_record_read_spans(struct analysis_record *record)
{
    struct reader reader = take_section(&record->packed_spans);
    uint32_t size = text_size(record);
    uint32_t end = 0;
    while (reader.left) {
        uint32_t head = get_bounded(&reader, (size - end) << 2 | 3);
        struct span span = {.start = end + (head >> 2), .kind = MIN(head & 3, SPAN_INCLUDE)};
        span.end = end = span.start + get_bounded(&reader, size - span.start);
        *vector_push(&record->spans) = span;
    }
    finish(record, &reader);
}

void analysis_record_read_clauses(struct analysis_record *record)
{
    struct reader reader = take_section(&record->packed_clauses);
    uint32_t size = text_size(record);
    uint32_t start = 0;
    while (reader.left) {
        struct module_clause clause = {.kind = get_bounded(&reader, MODULE_CLAUSE_KINDS - 1)};
        clause.start = start += get_bounded(&reader, size - start);
        clause.end = start + get_bounded(&reader, size - start);
        clause.name_start = get_bounded(&reader, size);
        clause.name_end = clause.name_start + get_bounded(&reader, size - clause.name_start);
        *vector_push(&record->clauses) = clause;
    }
    finish(record, &reader);
}
