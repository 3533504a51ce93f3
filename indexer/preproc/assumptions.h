/* What a user says of some macros, and what follows for an #if. Of any other macro nothing is
 * known, so a condition is true, false or unknown. */
#ifndef SEXTANT_PREPROC_ASSUMPTIONS_H
#define SEXTANT_PREPROC_ASSUMPTIONS_H

#include "util/error.h"
#include "util/slice.h"

#include <stdint.h>

enum truth { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN };

/* A value as the preprocessor has it. */
struct number {
    uint64_t bits;
    bool is_unsigned, is_known;
};

struct assumption {
    bool is_defined;
    struct number value;
    bool is_implied; /* by another item, as `CONFIG_NET=y` implies `!CONFIG_NET_MODULE` */
    bool is_omitted; /* by ASSUME_NO_OTHER_OPTION */
};

/* The item by which an option of Kconfig that no item names is not defined. */
#define ASSUME_NO_OTHER_OPTION "!CONFIG_*"

/* Safe to read from many threads. */
struct assumptions;

/* From items such as `X64`, `!IA32`, `LEVEL=2`, `NAME="text"` and `CONFIG_NET=m`; ends with NULL.
 * The caller owns the result. Fails with ERROR_INVALID. */
struct assumptions *assumptions_new(const char *const *items, GError **error);
void assumptions_free(struct assumptions *assumptions); /* accepts NULL */

/* NULL if nothing is assumed of the macro. */
const struct assumption *assumptions_of(const struct assumptions *assumptions, struct slice name);

/* Whether anything is assumed of an option of Kconfig. */
bool assumptions_have_options(const struct assumptions *assumptions);

/* What cannot be read is unknown. */
enum truth assumptions_judge(const struct assumptions *assumptions, const char *condition);

/* The value of a constant expression; `assumptions` may be NULL. */
struct number condition_value(const struct assumptions *assumptions, const char *expression);

#endif
