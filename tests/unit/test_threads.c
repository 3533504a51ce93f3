#include "unit.h"

#include "util/parallel.h"
#include "util/read_ahead.h"

enum { TURNS = 1000, ITEM_BYTES = 100000 };

static void count_turn(size_t index, void *counts)
{
    g_atomic_int_inc((int *)counts + index);
}

TEST(each_turn_of_a_loop_is_taken_once)
{
    for (unsigned threads = 0; threads < 6; threads++) {
        for (size_t count = 0; count < TURNS; count = count * 3 + 1) {
            int counts[TURNS] = {0};
            parallel_for(count, threads, count_turn, counts);
            for (size_t i = 0; i < TURNS; i++)
                assert_int_equal(counts[i], i < count);
        }
    }
}

static void note_first_thread(size_t index, void *thread)
{
    if (index == 0)
        *(GThread **)thread = g_thread_self();
}

TEST(the_first_turn_is_the_callers)
{
    GThread *thread = NULL;
    parallel_for(TURNS, 8, note_first_thread, (void *)&thread);
    assert_ptr_equal(thread, g_thread_self());
}

struct numbers {
    unsigned count, wanted;
    unsigned read, written_in_order;
};

static bool read_number(byte_vector *batch, void *data)
{
    static const char padding[ITEM_BYTES];
    struct numbers *numbers = data;
    if (numbers->read == numbers->count)
        return false;
    put_varint(batch, numbers->read++);
    put_slice(batch, (struct slice){padding, sizeof padding});
    return true;
}

static bool write_number(struct reader *batch, void *data)
{
    struct numbers *numbers = data;
    numbers->written_in_order += get_varint(batch) == numbers->written_in_order;
    get_slice(batch);
    return numbers->written_in_order < numbers->wanted;
}

TEST(all_that_is_read_ahead_is_written_in_order)
{
    for (unsigned count = 0; count < 70; count++) {
        struct numbers numbers = {.count = count, .wanted = UINT_MAX};
        read_ahead_run(&(struct read_ahead){read_number, write_number, &numbers});
        assert_int_equal(numbers.written_in_order, count);
    }
}

TEST(a_writer_that_stops_stops_the_reader)
{
    struct numbers numbers = {.count = TURNS, .wanted = 30};
    read_ahead_run(&(struct read_ahead){read_number, write_number, &numbers});
    assert_int_equal(numbers.written_in_order, 30);
    assert_in_range(numbers.read, 30, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_turn_of_a_loop_is_taken_once),
        cmocka_unit_test(the_first_turn_is_the_callers),
        cmocka_unit_test(all_that_is_read_ahead_is_written_in_order),
        cmocka_unit_test(a_writer_that_stops_stops_the_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
