/* How an index is made, which it remembers so that a bare run repeats it. */
#ifndef SEXTANT_CONFIG_SAVED_SETTINGS_H
#define SEXTANT_CONFIG_SAVED_SETTINGS_H

#include "config/configuration.h"

/* Zero is empty. The two are kept apart so that a line taken out of the file stops counting. */
struct saved_settings {
    struct settings configured; /* by sextant.conf, as it was last read */
    struct settings given;      /* by options; overrules the file, and adds to its lists */
    char *file;                 /* that sextant.conf, absolute; NULL if it is not known */
    bool is_named;              /* the user named that file, so it may say anything */
};

void saved_settings_clear(struct saved_settings *saved_settings);

/* Takes in a file as it is now. Where that has changed, it overrules an older option, though
 * a file that was merely found never widens one. */
void saved_settings_configure(struct saved_settings *saved_settings,
                              const struct configuration *file);

/* Takes in the options of a run. Each replaces all earlier uses of the same option. */
void saved_settings_give(struct saved_settings *saved_settings, const struct settings *options);

/* Fails if a file that nobody named says more than it may, unless an option stands in for that. */
bool saved_settings_confine(struct saved_settings *saved_settings, const char *root,
                            GError **error);

void saved_settings_forget(struct saved_settings *saved_settings, enum setting setting);

/* Fills the empty `settings` with those that count. */
void saved_settings_settle(const struct saved_settings *saved_settings, struct settings *settings);

#endif
