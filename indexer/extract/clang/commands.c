#include "extract/clang/commands.h"

#include "extract/clang/flags.h"
#include "input/include_lines.h"
#include "util/path.h"

#include <jansson.h>
#include <limits.h>
#include <stdlib.h>

#define DATABASE_NAME "compile_commands.json"
#define FLAGS_NAME "compile_flags.txt"

/* A byte that is not UTF-8 passes through the JSON parser as this plus its value: in a private
 * plane, which no path uses. */
enum { RAW_BYTE_BASE = 0x10ff00 };

bool commands_is_source(const char *path)
{
    static const char *const endings[] = {".c", ".cc", ".cpp", ".cxx", ".c++", ".cp", ".C", NULL};
    const char *ending = strrchr(path, '.');
    return ending && g_strv_contains(endings, ending);
}

static json_t *load_json(const char *path, const char *index_path, GError **error)
{
    g_autofree char *text = flags_read_file(path, index_path, error);
    if (!text)
        return NULL;
    g_autoptr(GString) valid = g_string_new(NULL);
    const char *at = text;
    for (const char *end; !g_utf8_validate(at, -1, &end); at = end + 1) {
        g_string_append_len(valid, at, end - at);
        g_string_append_unichar(valid, RAW_BYTE_BASE + (guchar)*end);
    }
    json_error_t problem;
    json_t *entries = json_loads(valid->len ? g_string_append(valid, at)->str : at, 0, &problem);
    if (json_is_array(entries))
        return entries;
    if (entries)
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "%s is not a list of commands", path);
    else
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "%s:%d: %s", path, problem.line,
                    problem.text);
    json_decref(entries);
    return NULL;
}

/* The bytes that the file had. NULL if `value` is no string. */
static char *string_of(const json_t *value)
{
    const char *text = json_string_value(value);
    if (!text || !strchr(text, '\xf4'))
        return g_strdup(text);
    GString *bytes = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        if (character >= RAW_BYTE_BASE)
            g_string_append_c(bytes, (char)(character - RAW_BYTE_BASE));
        else
            g_string_append_unichar(bytes, character);
    }
    return g_string_free(bytes, FALSE);
}

static char **words_of(const json_t *entry, GError **error)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    g_autofree char *command = string_of(json_object_get(entry, "command"));
    if (!json_is_array(arguments) && command)
        return flags_split(command, error);
    g_auto(GStrv) words = g_new0(char *, json_array_size(arguments) + 1);
    size_t count = 0;
    while ((words[count] = string_of(json_array_get(arguments, count))))
        count++;
    if (count && count == json_array_size(arguments))
        return g_steal_pointer(&words);
    g_set_error(error, SEXTANT_ERROR, ERROR_INVALID,
                "it needs a \"command\", or \"arguments\" that are strings");
    return NULL;
}

/* The file of an entry, absolute; NULL if it names none. Fills in the context's directory. */
static char *locate_entry(const json_t *entry, const char *folder, struct flag_context *context,
                          char **directory)
{
    g_autofree char *written = string_of(json_object_get(entry, "directory"));
    g_autofree char *file = string_of(json_object_get(entry, "file"));
    context->directory = folder;
    context->directory = *directory = flags_locate(context, written ? written : ".");
    return file ? flags_locate(context, file) : NULL;
}

/* The path in the index of an absolute one, or NULL. The caller owns it. */
static char *indexed_path(const struct command_sources *sources, const char *path)
{
    char real[PATH_MAX];
    const char *inside = realpath(path, real) ? path_inside(sources->root, real) : NULL;
    return inside && g_hash_table_contains(sources->paths(sources->data), inside) ? g_strdup(inside)
                                                                                  : NULL;
}

/* Counts a vote for each folder that `file` lies under as an indexed file does under `base`. */
static void vote(const struct command_sources *sources, const char *file, const char *base,
                 GHashTable *votes)
{
    g_autofree char *plain = g_canonicalize_filename(file, NULL);
    for (const char *slash = plain; (slash = strchr(slash + 1, '/'));) {
        g_autofree char *here = g_build_filename(base, slash, NULL);
        const char *inside = path_inside(sources->root, here);
        if (!inside || !g_hash_table_contains(sources->paths(sources->data), inside))
            continue;
        char *folder = g_strndup(plain, (size_t)(slash - plain));
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(votes, folder));
        g_hash_table_insert(votes, folder, GSIZE_TO_POINTER(count + 1));
    }
}

/* Where `base` was when the database was written; NULL if its files are in the tree as named. */
static char *former_folder(const struct command_sources *sources, const json_t *entries,
                           const char *folder, const char *base)
{
    g_autoptr(GHashTable) votes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        g_autofree char *directory = NULL;
        g_autofree char *file =
            locate_entry(json_array_get(entries, i), folder, &(struct flag_context){0}, &directory);
        g_autofree char *path = file ? indexed_path(sources, file) : NULL;
        if (path)
            return NULL;
        if (file)
            vote(sources, file, base, votes);
    }
    const char *best = NULL;
    size_t most = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, votes);
    for (void *candidate, *value; g_hash_table_iter_next(&each, &candidate, &value);) {
        size_t count = GPOINTER_TO_SIZE(value);
        if (!best || count > most || (count == most && strcmp(candidate, best) < 0)) {
            best = candidate;
            most = count;
        }
    }
    return g_strdup(best);
}

/* The indexed sources that `file` includes, as in a unity build; NULL if there are none. CMake
 * names them by absolute paths, and Meson from the context's directory. */
static char **included_sources(const struct command_sources *sources, const char *file,
                               const struct flag_context *context)
{
    g_autofree char *text = flags_read_file(file, sources->index_path, NULL);
    g_autofree char *folder = g_path_get_dirname(file);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const char *rest = text ? text : "";
    for (char *name; (name = include_next_name(&rest)); g_free(name)) {
        if (!commands_is_source(name))
            continue;
        g_autofree char *beside = g_canonicalize_filename(name, folder);
        g_autofree char *from_directory = g_canonicalize_filename(name, context->directory);
        g_autofree char *path = indexed_path(sources, beside);
        path = path ? path : indexed_path(sources, from_directory);
        if (path)
            g_strv_builder_add(builder, path);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    return *paths ? g_steal_pointer(&paths) : NULL;
}

static bool add_entry(const struct command_sources *sources, const json_t *entry,
                      const char *folder, struct flag_context context,
                      compile_command_vector *commands, GError **error)
{
    g_autofree char *directory = NULL;
    g_autofree char *file = locate_entry(entry, folder, &context, &directory);
    if (!file)
        return fail(error, ERROR_INVALID, "it needs a \"file\"");
    g_auto(GStrv) words = words_of(entry, error);
    if (!words)
        return false;
    struct compile_command command = {.path = indexed_path(sources, file)};
    /* A unity source is generated, so it is seldom indexed itself. */
    if (!command.path && commands_is_source(file))
        command.included = included_sources(sources, file, &context);
    if (command.included) {
        g_autofree char *plain = g_canonicalize_filename(file, NULL);
        const char *inside = path_inside(sources->root, plain);
        command.path = g_strdup(inside ? inside : plain);
    }
    /* Builds list their assembly, and headers that they precompile. */
    if (command.path && commands_is_source(command.path)) {
        context.source = command.path;
        command.flags = flags_for_clang(words, &context);
        *vector_push(commands) = command;
    } else {
        compile_command_clear(&command);
    }
    return true;
}

/* For struct flag_context. */
static GHashTable *list_precompiled(const json_t *entries, const char *folder,
                                    struct flag_context context)
{
    GHashTable *sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        g_autofree char *output = string_of(json_object_get(entry, "output"));
        if (!output || !(g_str_has_suffix(output, ".gch") || g_str_has_suffix(output, ".pch")))
            continue;
        *strrchr(output, '.') = '\0';
        g_autofree char *directory = NULL;
        char *file = locate_entry(entry, folder, &context, &directory);
        g_hash_table_insert(sources, flags_locate(&context, output), file);
    }
    return sources;
}

/* A database describes the folder that it is in, one above that, or else the root. */
static bool add_database(const struct command_sources *sources, const char *path,
                         compile_command_vector *commands, GError **error)
{
    json_t *entries = load_json(path, sources->index_path, error);
    if (!entries)
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *above = g_path_get_dirname(folder);
    const char *const bases[] = {folder, above, sources->root};
    g_autoptr(GHashTable) compilers = flags_compilers_new();
    struct flag_context context = {.compilers = compilers, .index_path = sources->index_path};
    g_autofree char *former = NULL;
    for (size_t i = 0; !former && i < G_N_ELEMENTS(bases); i++) {
        context.moved_to = bases[i];
        context.moved_from = former = former_folder(sources, entries, folder, bases[i]);
    }
    g_autoptr(GHashTable) precompiled = list_precompiled(entries, folder, context);
    context.precompiled = precompiled;
    guint before = commands->count;
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(entries); i++) {
        ok = add_entry(sources, json_array_get(entries, i), folder, context, commands, error);
        if (!ok)
            g_prefix_error(error, "%s, entry %zu: ", path, i + 1);
    }
    if (!ok) {
        commands->count = before;
    } else if (commands->count == before) {
        g_autofree char *message = g_strdup_printf("%s lists no indexed C or C++ file", path);
        sources->on_unusable(message, sources->data);
    }
    json_decref(entries);
    return ok;
}

static void add_database_in(const struct command_sources *sources, const char *project,
                            compile_command_vector *commands)
{
    static const char *const places[] = {DATABASE_NAME, "build/" DATABASE_NAME};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(sources->root, project, places[i], NULL);
        g_autoptr(GError) error = NULL;
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        if (!add_database(sources, path, commands, &error))
            sources->on_unusable(error->message, sources->data);
        return;
    }
}

/* A flag a line. NULL if the folder has no such file. */
static char **read_flags_file(const struct command_sources *sources, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, FLAGS_NAME, NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = flags_read_file(path, sources->index_path, &error);
    if (!text && !g_error_matches(error, SEXTANT_ERROR, ERROR_NOT_FOUND))
        sources->on_unusable(error->message, sources->data);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line))
            g_strv_builder_add(words, *line);
    return g_strv_builder_end(words);
}

/* Gives `words` to each source under `project` that has no command yet. */
static void add_guesses(const struct command_sources *sources, const char *project, char **words,
                        compile_command_vector *commands)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    VECTOR_FOREACH (const struct compile_command, command, commands) {
        g_hash_table_add(listed, command->path);
        for (char **path = command->included; path && *path; path++)
            g_hash_table_add(listed, *path);
    }
    g_autoptr(GHashTable) compilers = flags_compilers_new();
    g_autofree char *directory = g_build_filename(sources->root, project, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, sources->paths(sources->data));
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        if (!commands_is_source(path) || g_hash_table_contains(listed, path) ||
            (*project && !path_inside(project, path)))
            continue;
        struct flag_context context = {compilers, directory, .source = path,
                                       .index_path = sources->index_path};
        struct compile_command command = {g_strdup(path), NULL, flags_for_clang(words, &context),
                                          true};
        *vector_push(commands) = command;
    }
}

static void add_flags_file_in(const struct command_sources *sources, const char *project,
                              compile_command_vector *commands)
{
    g_autofree char *folder = g_build_filename(sources->root, project, NULL);
    g_auto(GStrv) words = read_flags_file(sources, folder);
    if (words)
        add_guesses(sources, project, words, commands);
}

static int compare_commands(const void *a, const void *b)
{
    return strcmp(((const struct compile_command *)a)->path,
                  ((const struct compile_command *)b)->path);
}

compile_command_vector *commands_find(const struct command_sources *sources, GError **error)
{
    g_autoptr(compile_command_vector) commands = compile_command_vector_new();
    for (const char *const *path = sources->databases; path && *path; path++)
        if (!add_database(sources, *path, commands, error))
            return NULL;
    if (!sources->databases) {
        add_database_in(sources, "", commands);
        for (const char *const *project = sources->projects; project && *project; project++)
            add_database_in(sources, *project, commands);
    }
    if (sources->flags) {
        g_auto(GStrv) words = flags_split(sources->flags, error);
        if (!words)
            return NULL;
        add_guesses(sources, "", words, commands);
    } else {
        for (const char *const *project = sources->projects; project && *project; project++)
            add_flags_file_in(sources, *project, commands);
        add_flags_file_in(sources, "", commands);
    }
    vector_sort(commands, compare_commands);
    return g_steal_pointer(&commands);
}
