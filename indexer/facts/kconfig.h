/* How Kconfig's options are spelt outside Kconfig. */
#ifndef SEXTANT_FACTS_KCONFIG_H
#define SEXTANT_FACTS_KCONFIG_H

#include "util/slice.h"

#define OPTION_PREFIX "CONFIG_"

/* C knows an option that is built as a module by its name with this after it. */
#define OPTION_MODULE_SUFFIX "_MODULE"

/* The name of an option that `text` starts with, such as CONFIG_NET; or an empty slice. */
struct slice option_at(struct slice text);

/* CONFIG_NET, if all of `text` is Make's $(CONFIG_NET) or ${CONFIG_NET}; or an empty slice. */
struct slice option_of_reference(struct slice text);

/* A line of a .config file. */
struct option_setting {
    struct slice name;  /* empty if the line sets nothing */
    struct slice value; /* as written; a static "n" for `# CONFIG_NET is not set` */
};

struct option_setting option_setting_of(struct slice line);

/* Whether a text starts as a .config file does: with settings, and else only comments. */
bool starts_with_option_settings(struct slice text);

#endif
