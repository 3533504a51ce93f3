/* Any bytes are safe to read as a stored record, and what is handed out lies within bounds. */
#include "fuzz.h"
#include "packing.h"

#include "store/records/analysis_record.h"
#include "store/records/block.h"

/* A few bytes can claim half a gigabyte, and unpacking that would only slow the search. */
enum { UNPACKED_BYTES_MAX = 1 << 20 };

/* Reads every byte, for ASan to see. */
static void touch(struct slice bytes)
{
    static volatile char last;
    for (size_t i = 0; i < bytes.length; i++)
        last = bytes.data[i];
    (void)last;
}

static void check_range(const struct text_record *text, uint64_t start, uint64_t end)
{
    g_assert_cmpuint(start, <=, end);
    g_assert_cmpuint(end, <=, text->text.count);
}

static void check_earlier(uint32_t other, size_t index)
{
    g_assert_true(other == NONE || other < index);
}

static void read_frames(struct text_record *text)
{
    uint32_t size = (uint32_t)text->text.count;
    uint32_t offset = 0;
    for (const struct text_frame *frame; (frame = text_record_frame_at(text, offset));) {
        g_assert_cmpuint(frame->start, ==, offset);
        check_range(text, offset + 1, frame->end);
        g_assert_true(text_record_frame_of_line(text, frame->first_line) == frame);
        offset = frame->end;
    }
    g_assert_cmpuint(offset, ==, size);
    g_assert_null(text_record_frame_of_line(text, text->lines + 1));
    g_assert_cmpuint(text_record_range(text, 0, size).length, ==, size);
    g_assert_cmpuint(text_record_range(text, 1, size).length, ==, 0);
}

static void read_text(struct slice bytes)
{
    struct text_record text = {0};
    text_record_open(&text, bytes);
    if (text.text.count <= UNPACKED_BYTES_MAX)
        read_frames(&text);
    text_record_release(&text);
}

static void read_hits(struct analysis_record *record)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    analysis_record_hits(record, hits);
    if (hits->count)
        analysis_record_hits_of(record, hits->items[hits->count / 2].name, hits);
    analysis_record_hits_of(record, slice_of("absent"), hits);
    VECTOR_FOREACH (const struct hit, hit, hits) {
        check_range(record->text, hit->offset, (uint64_t)hit->offset + hit->length);
        if (hit->binding != NONE)
            check_range(record->text, 0, hit->binding);
        g_assert_true(hit->role < ROLE_COUNT && hit->kind < KIND_COUNT);
        touch(hit->name);
        touch(hit->qualifier);
    }
}

static void read_regions(struct analysis_record *record)
{
    analysis_record_read_regions(record);
    for (size_t i = 0; i < record->regions.count; i++) {
        const struct stored_region *region = &record->regions.items[i];
        check_range(record->text, region->start, region->end);
        check_range(record->text, 0, region->name_offset);
        check_earlier(region->parent, i);
        check_earlier(region->outer, i);
        g_assert_true(region->kind < KIND_COUNT);
        touch(analysis_record_region_name(record, region));
        touch(region->qualifier);
    }
}

static void read_conditions(struct analysis_record *record)
{
    analysis_record_read_conditions(record);
    for (size_t i = 0; i < record->conditions.count; i++) {
        const struct stored_condition *arm = &record->conditions.items[i];
        check_range(record->text, arm->start, arm->end);
        check_earlier(arm->previous, i);
        check_earlier(arm->outer, i);
        touch(arm->expression);
    }
}

static void read_spans(struct analysis_record *record)
{
    analysis_record_read_spans(record);
    VECTOR_FOREACH (const struct span, span, &record->spans)
        check_range(record->text, span->start, span->end);
}

static void read_analysis(struct slice bytes)
{
    struct reader reader = reader_of(bytes);
    g_autoptr(GBytes) packed_text = pack_text(get_slice(&reader));
    struct text_record text = {0};
    text_record_open(&text, packed_slice(packed_text));

    struct analysis_record record = {0};
    analysis_record_open(&record, get_bytes(&reader, reader.left), &text);
    read_hits(&record);
    read_regions(&record);
    read_conditions(&record);
    read_spans(&record);
    analysis_record_release(&record);
    text_record_release(&text);
}

static void read_block(struct slice bytes)
{
    struct block_reader block = {.reader = reader_of(bytes)};
    posting_vector postings = {0};
    while (block_reader_next(&block)) {
        g_assert_cmpuint(block.term.count, >, 0);
        touch(slice_of_bytes(&block.term));
        block_reader_postings(&block, &postings);
    }
    VECTOR_FOREACH (const struct posting, posting, &postings)
        g_assert_cmpint(posting->content, >=, 0);
    vector_release(&postings);
    vector_release(&block.term);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const decoders[DECODER_COUNT])(struct slice) = {
        [DECODER_TEXT] = read_text,
        [DECODER_ANALYSIS] = read_analysis,
        [DECODER_BLOCK] = read_block,
    };
    if (size > 0)
        decoders[data[0] % DECODER_COUNT]((struct slice){(const char *)data + 1, size - 1});
    return 0;
}
