/* Not GKeyFile, which gives no line numbers, needs a group, and keeps one value of a key. */
#include "config/settings.h"

#include "facts/language.h"
#include "util/lines.h"
#include "util/path.h"

#include <inttypes.h>
#include <string.h>

#define MEGABYTES(count) (INT64_C(count) << 20)

const struct setting_spec setting_specs[SETTING_COUNT] = {
    [SETTING_ROOT] = {.key = "root", .type = TYPE_PATH},
    [SETTING_DB] = {.key = "db", .type = TYPE_PATH},
    [SETTING_PROJECTS] = {.key = "projects", .type = TYPE_SWITCH, .is_remembered = true},
    [SETTING_FILES_FROM] = {.key = "files-from", .type = TYPE_PATH, .is_remembered = true},
    [SETTING_REVISIONS] = {.key = "revisions", .type = TYPE_LIST, .is_remembered = true},
    [SETTING_EXCLUDE] = {.key = "exclude", .type = TYPE_LIST, .is_remembered = true},
    [SETTING_GITIGNORE] = {"gitignore", TYPE_SWITCH, true, .fallback = true},
    [SETTING_DOTFILES] = {"dotfiles", TYPE_SWITCH, true, .fallback = true},
    [SETTING_FILE_LINKS] = {"file-links", TYPE_SWITCH, true, .fallback = true},
    [SETTING_FOLDER_LINKS] = {"folder-links", TYPE_SWITCH, true, .fallback = true},
    [SETTING_FOLLOW_LINKS] = {.key = "follow-links", .type = TYPE_SWITCH, .is_remembered = true},
    [SETTING_LANGUAGE] = {.key = "language", .type = TYPE_LIST, .is_remembered = true},
    [SETTING_ENCODING] = {.key = "encoding", .type = TYPE_LIST, .is_remembered = true},
    [SETTING_MAX_FILE_SIZE] = {"max-file-size", TYPE_SIZE, true, MEGABYTES(64), 1, MEGABYTES(512)},
    [SETTING_MEMORY] = {"memory", TYPE_SIZE, true, MEGABYTES(256), MEGABYTES(1), MEGABYTES(4096)},
    [SETTING_CLANG] = {"clang", TYPE_SWITCH, true, .fallback = true},
    [SETTING_COMPILE_COMMANDS] = {"compile-commands", TYPE_PATH, .is_remembered = true},
    [SETTING_CLANG_FLAGS] = {.key = "clang-flags", .type = TYPE_TEXT, .is_remembered = true},
    [SETTING_CLANG_TIMEOUT] = {"clang-timeout", TYPE_NUMBER, true, 300, 1, 86400},
    [SETTING_CLANG_MEMORY] = {"clang-memory", TYPE_SIZE, true, MEGABYTES(4096), MEGABYTES(1),
                              MEGABYTES(65536)},
    [SETTING_ASSUME] = {.key = "assume", .type = TYPE_LIST, .is_remembered = true},
    [SETTING_JOBS] = {.key = "jobs", .type = TYPE_NUMBER, .least = 1, .most = 1024},
    [SETTING_LISTEN] = {.key = "listen", .type = TYPE_TEXT},
    [SETTING_BASE_PATH] = {.key = "base-path", .type = TYPE_TEXT},
};

void settings_unset(struct settings *settings, enum setting setting)
{
    g_clear_pointer(&settings->values[setting], g_ptr_array_unref);
    settings->lines[setting] = 0;
}

void settings_clear(struct settings *settings)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        settings_unset(settings, setting);
}

enum setting setting_named(const char *key)
{
    enum setting setting = 0;
    while (setting < SETTING_COUNT && g_ascii_strcasecmp(setting_specs[setting].key, key) != 0)
        setting++;
    return setting;
}

/* Each of these gives -1 for text that is not of its type. */
static int64_t switch_of(const char *text)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(text, words[i]) == 0)
            return (int64_t)i % 2;
    return -1;
}

static int64_t amount_of(const char *text, bool has_unit)
{
    static const char units[] = "KMG";
    char *end = NULL;
    guint64 count = g_ascii_isdigit(*text) ? g_ascii_strtoull(text, &end, 10) : G_MAXUINT64;
    if (!end || count > UINT32_MAX + G_GUINT64_CONSTANT(1))
        return -1;
    if (!has_unit || !*end)
        return *end ? -1 : (int64_t)count;
    end += *end == ' ';
    const char *unit = *end ? strchr(units, g_ascii_toupper(*end)) : NULL;
    end += unit != NULL;
    if (*end && g_ascii_strcasecmp(end, "B") != 0 && g_ascii_strcasecmp(end, "iB") != 0)
        return -1;
    return (int64_t)(count << (unit ? 10 * (unit - units + 1) : 0));
}

static int64_t number_of(const struct setting_spec *spec, const char *text)
{
    return spec->type == TYPE_SWITCH ? switch_of(text) : amount_of(text, spec->type == TYPE_SIZE);
}

static bool check_language_rule(const char *rule, GError **error)
{
    const char *colon = strchr(rule, ':');
    if (!colon || !colon[1])
        return fail(error, ERROR_INVALID,
                    "needs a language and a pattern, such as python:*.cfg, but got '%s'", rule);
    g_autofree char *known = language_list();
    return language_of_rule(rule) < language_count ||
           fail(error, ERROR_INVALID, "names no language in '%s'; choose from %s", rule, known);
}

static bool check_value(const struct setting_spec *spec, const char *value, GError **error)
{
    if (!*value)
        return fail(error, ERROR_INVALID, "needs a value");
    if (spec == &setting_specs[SETTING_LANGUAGE])
        return check_language_rule(value, error);
    /* The name is checked by the indexer, which can load iconv's modules. */
    const char *colon = strchr(value, ':');
    if (spec == &setting_specs[SETTING_ENCODING] && (!colon || colon == value || !colon[1]))
        return fail(error, ERROR_INVALID,
                    "needs an encoding and a pattern, such as GBK:*.c, but got '%s'", value);
    size_t name_length = strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.");
    if (spec == &setting_specs[SETTING_ASSUME] &&
        (!name_length || value[name_length + strspn(value + name_length, " \t")] != ':'))
        return fail(error, ERROR_INVALID,
                    "needs a name and a colon first, as in 'x64: X64, !IA32', but got '%s'", value);
    int64_t number = number_of(spec, value);
    bool is_in_range = number >= spec->least && number <= spec->most;
    if (spec->type == TYPE_SWITCH && number < 0)
        return fail(error, ERROR_INVALID, "needs yes or no, but got '%s'", value);
    if (spec->type == TYPE_NUMBER && !is_in_range)
        return fail(error, ERROR_INVALID,
                    "needs a number from %" PRId64 " to %" PRId64 ", but got '%s'", spec->least,
                    spec->most, value);
    if (spec->type == TYPE_SIZE && !is_in_range)
        return fail(error, ERROR_INVALID,
                    "needs a size such as 64M, from %" PRId64 "%s to %" PRId64 "M, but got '%s'",
                    spec->least >> 20 ? spec->least >> 20 : spec->least,
                    spec->least >> 20 ? "M" : " byte", spec->most >> 20, value);
    return true;
}

static bool holds_many(enum setting setting)
{
    return setting_specs[setting].type == TYPE_LIST || setting == SETTING_COMPILE_COMMANDS;
}

/* Takes ownership of `value`. */
static void put(struct settings *settings, enum setting setting, char *value)
{
    if (!holds_many(setting))
        settings_unset(settings, setting);
    if (!settings->values[setting])
        settings->values[setting] = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_ptr_array_add(settings->values[setting], value);
}

bool settings_set(struct settings *settings, enum setting setting, const char *value,
                  const char *folder, GError **error)
{
    const struct setting_spec *spec = &setting_specs[setting];
    if (!check_value(spec, value, error))
        return false;
    if (spec->type != TYPE_PATH || strcmp(value, "-") == 0)
        put(settings, setting, g_strdup(value));
    else if (!g_str_has_prefix(value, "~/"))
        put(settings, setting, g_canonicalize_filename(value, folder));
    else if (g_path_is_absolute(g_getenv("HOME") ? g_getenv("HOME") : ""))
        put(settings, setting, g_canonicalize_filename(value + 2, g_getenv("HOME")));
    else
        return fail(error, ERROR_INVALID, "starts with ~/, but HOME names no folder");
    return true;
}

const char *const *settings_list(const struct settings *settings, enum setting setting)
{
    const GPtrArray *values = settings->values[setting];
    return values ? (const char *const *)values->pdata : NULL;
}

const char *settings_text(const struct settings *settings, enum setting setting)
{
    const char *const *values = settings_list(settings, setting);
    return values ? values[0] : NULL;
}

int64_t settings_number(const struct settings *settings, enum setting setting)
{
    const char *text = settings_text(settings, setting);
    return text ? number_of(&setting_specs[setting], text) : setting_specs[setting].fallback;
}

void settings_copy(struct settings *to, const struct settings *from, enum setting setting)
{
    for (const char *const *value = settings_list(from, setting); value && *value; value++)
        put(to, setting, g_strdup(*value));
}

bool settings_agree(const struct settings *a, const struct settings *b, enum setting setting)
{
    const char *const *left = settings_list(a, setting);
    const char *const *right = settings_list(b, setting);
    return left && right ? g_strv_equal(left, right) : left == right;
}

static bool refuse_key(const char *key, GError **error)
{
    g_autoptr(GString) keys = g_string_new(NULL);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        g_string_append_printf(keys, "%s%s", setting ? ", " : "", setting_specs[setting].key);
    return fail(error, ERROR_INVALID, "unknown setting '%s'; choose from %s", key, keys->str);
}

/* The length of the blank at `text`, or 0. Text that is pasted from a page or a document brings
 * no-break spaces, and characters of no width. */
static size_t blank_length(const char *text)
{
    gunichar character = g_utf8_get_char_validated(text, -1);
    bool is_blank = g_unichar_validate(character) &&
                    (g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT);
    return is_blank ? (size_t)(g_utf8_next_char(text) - text) : 0;
}

static const char *skip_blanks(const char *text)
{
    while (blank_length(text))
        text += blank_length(text);
    return text;
}

char *settings_trim(char *text)
{
    text += skip_blanks(text) - text;
    char *end = text;
    for (char *at = text; *at; at += skip_blanks(at) - at)
        end = at += at[0] == '\\' && at[1] == ' ' ? 2 : 1;
    *end = 0;
    return text;
}

/* Has C's escapes. A backslash that starts none stays, as in "keys\*.pem". */
static char *unescape(const char *text, size_t length)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (size_t i = 0; i < length; i++) {
        g_string_append_c(escaped, text[i]);
        if (text[i] == '\\')
            g_string_append_c(escaped,
                              strchr("bfnrtv\\\"01234567", text[i + 1]) ? text[++i] : '\\');
    }
    return g_strcompress(escaped->str);
}

/* What is in the quotes, if `text` has no more than those and a comment; else NULL. */
static char *unquote(const char *text, const char *opening, const char *closing)
{
    if (!g_str_has_prefix(text, opening))
        return NULL;
    text += strlen(opening);
    bool has_escapes = *opening == '"';
    for (const char *at = text; *at; at += has_escapes && at[0] == '\\' && at[1] ? 2 : 1) {
        if (!g_str_has_prefix(at, closing))
            continue;
        const char *rest = skip_blanks(at + strlen(closing));
        size_t length = (size_t)(at - text);
        if (*rest && *rest != '#')
            return NULL;
        return has_escapes ? unescape(text, length) : g_strndup(text, length);
    }
    return NULL;
}

/* Without quotes, or a comment. The compiler's flags have a shell's own. The caller owns it. */
static char *value_of(char *text, enum setting setting)
{
    static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    text = settings_trim(text);
    bool is_flags = setting == SETTING_CLANG_FLAGS;
    for (size_t i = 0; i < (is_flags ? 1 : G_N_ELEMENTS(quotes)); i++) {
        char *value = unquote(text, quotes[i][0], quotes[i][1]);
        if (value)
            return value;
    }
    for (const char *at = text; !is_flags && *at; at = *at == '\\' && at[1] ? at + 2 : at + 1) {
        const char *next = skip_blanks(at);
        if (next > at && *next == '#')
            return g_strndup(text, (size_t)(at - text));
        at = next > at ? next - 1 : at;
    }
    return g_strdup(text);
}

static bool parse_line(struct settings *settings, char *line, unsigned number, const char *folder,
                       GError **error)
{
    line = settings_trim(line);
    if (!*line || *line == '#')
        return true;
    char *equals = strchr(line, '=');
    if (!equals)
        return fail(error, ERROR_INVALID, "expected 'key = value', but got '%.80s'", line);
    *equals = 0;
    enum setting setting = setting_named(settings_trim(line));
    if (setting == SETTING_COUNT)
        return refuse_key(line, error);
    if (settings->lines[setting] && !holds_many(setting))
        return fail(error, ERROR_INVALID, "%s is already set on line %u", line,
                    settings->lines[setting]);
    g_autofree char *value = value_of(equals + 1, setting);
    if (!settings_set(settings, setting, value, folder, error)) {
        g_prefix_error(error, "%s ", line);
        return false;
    }
    settings->lines[setting] = number;
    return true;
}

bool settings_parse(struct settings *settings, const char *text, const char *name,
                    const char *folder, GError **error)
{
    text += bom_length(slice_of(text));
    for (unsigned number = 1; *text; number++) {
        size_t length = strcspn(text, "\r\n");
        g_autofree char *line = g_strndup(text, length);
        if (!parse_line(settings, line, number, folder, error)) {
            g_prefix_error(error, "%s:%u: ", name, number);
            return false;
        }
        text += length;
        text += *text == '\r';
        text += *text == '\n';
    }
    return true;
}

char *settings_format(const struct settings *settings, const char *folder)
{
    GString *text = g_string_new(NULL);
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        const char *const *value = settings_list(settings, setting);
        for (; setting_specs[setting].is_remembered && value && *value; value++) {
            const char *inside =
                setting_specs[setting].type == TYPE_PATH ? path_inside(folder, *value) : NULL;
            g_autofree char *escaped = g_strescape(inside ? inside : *value, NULL);
            g_string_append_printf(text, "%s = \"%s%s\"\n", setting_specs[setting].key,
                                   inside ? "./" : "", escaped);
        }
    }
    return g_string_free(text, FALSE);
}
