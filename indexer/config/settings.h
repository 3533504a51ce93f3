/* Settings, and the text that holds them: sextant.conf, and what an index remembers.
 *
 * To add one, give it a name here, a row in settings.c and a row in docs/operating.md. An option
 * of `sextant index` with the same name, or with "no-" before it, then sets it too. */
#ifndef SEXTANT_CONFIG_SETTINGS_H
#define SEXTANT_CONFIG_SETTINGS_H

#include "util/error.h"

#include <stdint.h>

enum setting {
    SETTING_ROOT,
    SETTING_DB,
    SETTING_PROJECTS,
    SETTING_FILES_FROM,
    SETTING_REVISIONS,
    SETTING_EXCLUDE,
    SETTING_GITIGNORE,
    SETTING_DOTFILES,
    SETTING_FILE_LINKS,
    SETTING_FOLDER_LINKS,
    SETTING_FOLLOW_LINKS,
    SETTING_LANGUAGE,
    SETTING_ENCODING,
    SETTING_MAX_FILE_SIZE,
    SETTING_MEMORY,
    SETTING_CLANG,
    SETTING_COMPILE_COMMANDS,
    SETTING_CLANG_FLAGS,
    SETTING_CLANG_TIMEOUT,
    SETTING_CLANG_MEMORY,
    SETTING_ASSUME,
    SETTING_JOBS,
    SETTING_LISTEN,
    SETTING_BASE_PATH,
    SETTING_COUNT
};

enum setting_type {
    TYPE_TEXT,
    TYPE_PATH,   /* made absolute; "-" stays as it is */
    TYPE_LIST,   /* text that may be given many times */
    TYPE_SWITCH, /* reads as the number 0 or 1 */
    TYPE_SIZE,   /* bytes, or with K, M or G */
    TYPE_NUMBER,
};

struct setting_spec {
    const char *key;
    enum setting_type type;
    bool is_remembered;            /* by the index, for its next run */
    int64_t fallback, least, most; /* of a switch, size or number */
};

extern const struct setting_spec setting_specs[SETTING_COUNT];

/* Zero is empty. Owns its strings, and holds only values that are valid. */
struct settings {
    GPtrArray *values[SETTING_COUNT]; /* each ends with NULL; NULL if not set */
    unsigned lines[SETTING_COUNT];    /* where in its text each was set, or 0 */
};

void settings_clear(struct settings *settings);

/* SETTING_COUNT if there is none. */
enum setting setting_named(const char *key);

/* Adds to a list, and replaces any other value. A path is relative to `folder`, or with NULL to
 * the working directory. The message of a failure reads on from the setting's name. */
bool settings_set(struct settings *settings, enum setting setting, const char *value,
                  const char *folder, GError **error);
void settings_unset(struct settings *settings, enum setting setting);

/* Does as settings_set with each value that `from` has for `setting`. */
void settings_copy(struct settings *to, const struct settings *from, enum setting setting);
bool settings_agree(const struct settings *a, const struct settings *b, enum setting setting);

/* Borrowed; NULL if not set. A list ends with NULL. */
const char *settings_text(const struct settings *settings, enum setting setting);
const char *const *settings_list(const struct settings *settings, enum setting setting);

/* Of a switch, size or number; its fallback if it is not set. */
int64_t settings_number(const struct settings *settings, enum setting setting);

/* Cuts blanks of every script off the end of `text`, and gives its start past those there. */
char *settings_trim(char *text);

/* Reads `key = value` lines. A failure is named as "`name`:LINE". */
bool settings_parse(struct settings *settings, const char *text, const char *name,
                    const char *folder, GError **error);

/* The settings that an index remembers, as settings_parse reads them. Paths inside `folder` are
 * made relative to it. The caller owns the text. */
char *settings_format(const struct settings *settings, const char *folder);

#endif
