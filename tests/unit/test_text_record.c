#include "unit.h"

#include "store/records/frame_filter.h"
#include "store/records/text_record.h"
#include "util/lines.h"

static uint32_t pack(struct slice text, byte_vector *bytes)
{
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    uint32_t lines = text_record_write(zstd, text, bytes);
    ZSTD_freeCCtx(zstd);
    return lines;
}

static GString *numbered_lines(unsigned count, const char *line_end)
{
    GString *text = g_string_new(NULL);
    for (unsigned line = 1; line <= count; line++)
        g_string_append_printf(text, "this is line %u%s", line, line_end);
    return text;
}

TEST(each_line_end_counts_once)
{
    assert_int_equal(line_end_count(slice_of("a\nb\r\nc\rd")), 3);
    assert_int_equal(line_end_count(slice_of("\r\r\n\n\r")), 4);
    assert_int_equal(next_line_from(slice_of("a\r\nb"), 0), 3);
    assert_int_equal(line_end_from(slice_of("ab\rc\n"), 0), 2);
}

TEST(a_last_line_needs_no_end)
{
    byte_vector bytes = {0};
    assert_int_equal(pack(slice_of(""), &bytes), 0);
    assert_int_equal(pack(slice_of("a\nb"), &bytes), 2);
    assert_int_equal(pack(slice_of("a\nb\n"), &bytes), 2);
    vector_release(&bytes);
}

TEST(one_line_unpacks_one_frame_that_starts_a_line)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < G_N_ELEMENTS(line_ends); i++) {
        g_autoptr(GString) text = numbered_lines(20000, line_ends[i]);
        struct slice whole = {text->str, text->len};
        byte_vector bytes = {0};
        struct text_record record = {0};
        assert_int_equal(pack(whole, &bytes), 20000);
        text_record_open(&record, slice_of_bytes(&bytes));
        assert_true(record.frames.count > 4);

        const struct text_frame *frame = text_record_frame_of_line(&record, 12345);
        g_autofree char *first =
            g_strdup_printf("this is line %u%s", frame->first_line, line_ends[i]);
        assert_slice_equal(text_record_range(&record, frame->start, (uint32_t)strlen(first)),
                           slice_of(first));
        VECTOR_FOREACH (const struct text_frame, other, &record.frames)
            assert_int_equal(other->is_unpacked, other == frame);

        assert_slice_equal(text_record_range(&record, 0, (uint32_t)text->len), whole);
        assert_null(text_record_frame_of_line(&record, 20001));
        assert_false(record.is_damaged);
        text_record_release(&record);
        vector_release(&bytes);
    }
}

TEST(frame_filter_admit_every_part_of_a_text_and_little_else)
{
    g_autoptr(GString) text = g_string_new("_a__tcp_V4_send é_éé x_y_");
    uint8_t bytes[16];
    struct slice filter = {(const char *)bytes, frame_filter_size(text->len)};
    frame_filter_write((struct slice){text->str, text->len}, bytes);
    g_string_ascii_up(text);
    for (size_t start = 0; start <= text->len; start++)
        for (size_t end = start; end <= text->len; end++)
            assert_true(frame_filter_admit(filter, (struct slice){text->str + start, end - start}));

    g_autofree char *padded = g_strdup_printf("tcp_v4_recv udp_v6_send%2000s", "");
    filter.length = frame_filter_size(strlen(padded));
    frame_filter_write(slice_of(padded), bytes);
    assert_true(frame_filter_admit(filter, slice_of("v6_send")));
    assert_false(frame_filter_admit(filter, slice_of("tcp_v4_send")));
}

TEST(a_record_cut_short_is_damaged)
{
    g_autoptr(GString) text = numbered_lines(100, "\n");
    byte_vector bytes = {0};
    struct text_record record = {0};
    pack((struct slice){text->str, text->len}, &bytes);
    for (bytes.count--; bytes.count > 0; bytes.count--) {
        text_record_open(&record, slice_of_bytes(&bytes));
        assert_true(record.is_damaged);
        assert_int_equal(record.lines, 0);
    }
    text_record_release(&record);
    vector_release(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_line_end_counts_once),
        cmocka_unit_test(a_last_line_needs_no_end),
        cmocka_unit_test(one_line_unpacks_one_frame_that_starts_a_line),
        cmocka_unit_test(frame_filter_admit_every_part_of_a_text_and_little_else),
        cmocka_unit_test(a_record_cut_short_is_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
