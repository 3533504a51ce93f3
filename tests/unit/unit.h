/* cmocka, with the headers that it needs before it. */
#ifndef SEXTANT_TESTS_UNIT_H
#define SEXTANT_TESTS_UNIT_H

#include "util/slice.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#undef fail /* util/error.h has its own */

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

#define assert_slice_equal(a, b) assert_true(slice_equal(a, b))

#endif
