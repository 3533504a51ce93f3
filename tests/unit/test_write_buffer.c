#include "unit.h"

#include "store/vfs/write_buffer.h"

#include <errno.h>

enum { PAGE = 4096, STEPS = 3000, SEED = 11 };

/* A file in memory. */
struct fake_file {
    sqlite3_file base;
    GByteArray *bytes;
    unsigned writes, failing_write; /* from 1; 0 for none */
};

static void write_at(GByteArray *file, const void *bytes, size_t size, size_t offset)
{
    size_t old = file->len;
    if (offset + size > old)
        memset(g_byte_array_set_size(file, offset + size)->data + old, 0, offset + size - old);
    memcpy(file->data + offset, bytes, size);
}

static int write_fake(sqlite3_file *base, const void *bytes, int size, sqlite3_int64 offset)
{
    struct fake_file *file = (struct fake_file *)base;
    if (++file->writes == file->failing_write) {
        errno = EDQUOT;
        return SQLITE_IOERR_WRITE;
    }
    write_at(file->bytes, bytes, (size_t)size, (size_t)offset);
    return SQLITE_OK;
}

static int measure_fake(sqlite3_file *base, sqlite3_int64 *size)
{
    *size = ((struct fake_file *)base)->bytes->len;
    return SQLITE_OK;
}

static const sqlite3_io_methods methods = {.xWrite = write_fake, .xFileSize = measure_fake};

/* Mostly at the end of the file or near it, as SQLite's are. */
static struct file_range draw_range(GRand *random, const GByteArray *file)
{
    int pages = (int)(file->len / PAGE), kind = g_rand_int_range(random, 0, 1000);
    if (kind < 2)
        return (struct file_range){MAX((int)file->len - 50, 0), 100};
    int page = kind < 4     ? pages + g_rand_int_range(random, 200, 600)
               : kind < 200 ? g_rand_int_range(random, 0, pages + 1)
                            : pages + g_rand_int_range(random, -2, 3);
    return (struct file_range){(sqlite3_int64)MAX(page, 0) * PAGE, PAGE};
}

/* Returns the first failure. Until then, the file must read as `model` does. */
static int play(struct fake_file *file, GByteArray *model)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    struct write_buffer buffer = {0};
    int code = SQLITE_OK;
    for (unsigned step = 1; step <= STEPS && code == SQLITE_OK; step++) {
        struct file_range range = draw_range(random, model);
        if (g_rand_int_range(random, 0, 400) == 0 && range.offset + range.size <= model->len) {
            code = write_buffer_flush_range(&buffer, range);
            if (code == SQLITE_OK)
                assert_memory_equal(file->bytes->data + range.offset, model->data + range.offset,
                                    range.size);
            continue;
        }
        uint32_t page[PAGE / sizeof(uint32_t)];
        for (size_t i = 0; i < G_N_ELEMENTS(page); i++)
            page[i] = step;
        write_at(model, page, (size_t)range.size, (size_t)range.offset);
        code = write_buffer_write(&buffer, &file->base, page, range.size, range.offset);
    }
    code = code == SQLITE_OK ? write_buffer_flush(&buffer) : code;
    if (code != SQLITE_OK)
        assert_int_equal(errno, EDQUOT);
    write_buffer_release(&buffer);
    return code;
}

TEST(a_file_ends_as_if_each_write_had_gone_straight_to_it)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GByteArray) model = g_byte_array_new();
    struct fake_file file = {{&methods}, bytes, 0, 0};
    assert_int_equal(play(&file, model), SQLITE_OK);
    assert_int_equal(bytes->len, model->len);
    assert_memory_equal(bytes->data, model->data, model->len);
    assert_in_range(file.writes, 1, STEPS / 2);
}

TEST(a_write_that_fails_on_any_thread_is_reported_with_its_cause)
{
    for (unsigned failing = 1; failing < 500; failing += 23) {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        g_autoptr(GByteArray) model = g_byte_array_new();
        assert_int_equal(play(&(struct fake_file){{&methods}, bytes, 0, failing}, model),
                         SQLITE_IOERR_WRITE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_ends_as_if_each_write_had_gone_straight_to_it),
        cmocka_unit_test(a_write_that_fails_on_any_thread_is_reported_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
