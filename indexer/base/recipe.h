/* How an index is made, which it remembers so that a bare run repeats it. */
#ifndef SEXTANT_BASE_RECIPE_H
#define SEXTANT_BASE_RECIPE_H

#include "base/configuration.h"

/* Zero is empty. The two are kept apart so that a line taken out of the file stops counting. */
struct recipe {
    struct settings configured; /* by sextant.conf, as it was last read */
    struct settings given;      /* by options; overrules the file, and adds to its lists */
    char *file;                 /* that sextant.conf, absolute; NULL if it is not known */
    bool is_named;              /* the user named that file, so it may say anything */
};

void recipe_clear(struct recipe *recipe);

/* Takes in a file as it is now. Where that has changed, it overrules an older option, though
 * a file that was merely found never widens one. */
void recipe_configure(struct recipe *recipe, const struct configuration *file);

/* Takes in the options of a run. Each replaces all earlier uses of the same option. */
void recipe_give(struct recipe *recipe, const struct settings *options);

/* Fails if a file that nobody named says more than it may, unless an option stands in for that. */
bool recipe_confine(struct recipe *recipe, const char *root, GError **error);

void recipe_forget(struct recipe *recipe, enum setting setting);

/* Fills the empty `settings` with those that count. */
void recipe_settle(const struct recipe *recipe, struct settings *settings);

#endif
