#include "extract/clang/flags.h"

#include "extract/clang/compiler.h"
#include "extract/clang/options.h"
#include "extract/clang/predefined.h"
#include "util/lines.h"
#include "util/path.h"
#include "util/permissions.h"
#include "util/vector.h"

enum { RESPONSE_FILES_MAX = 64 };

char **flags_split(const char *command, GError **error)
{
    char **words = NULL;
    g_autoptr(GError) cause = NULL;
    if (g_shell_parse_argv(command, NULL, &words, &cause))
        return words;
    if (g_error_matches(cause, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
        return g_new0(char *, 1);
    g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "a quotation is not closed in: %s", command);
    return NULL;
}

bool flags_file_is_private(const char *path, const char *index_path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) &&
           !readers_include(readers_of_path(path, index_path), readers_of_copy(index_path));
}

char *flags_read_file(const char *path, const char *index_path, GError **error)
{
    char *text = NULL;
    size_t length;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "there is no file %s", path);
        return NULL;
    }
    if (flags_file_is_private(path, index_path)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "%s is private, and the index is not",
                    path);
        return NULL;
    }
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    size_t bom = bom_length((struct slice){text, length});
    return memmove(text, text + bom, length - bom + 1);
}

char *flags_locate(const struct flag_context *context, const char *path)
{
    if (!g_path_is_absolute(path)) {
        /* `..` after a link must stay; through a build folder that is gone, it must not. */
        g_autofree char *joined = g_build_filename(context->directory, path, NULL);
        return g_file_test(context->directory, G_FILE_TEST_IS_DIR)
                   ? g_steal_pointer(&joined)
                   : g_canonicalize_filename(joined, NULL);
    }
    const char *old = context->moved_from;
    const char *inside = !old ? NULL : strcmp(old, path) == 0 ? "" : path_inside(old, path);
    return inside ? g_build_filename(context->moved_to, inside, NULL) : g_strdup(path);
}

/* A command's words, with response files opened and what is passed on unwrapped. */
struct response_files {
    const struct flag_context *context;
    unsigned files_left;
    GPtrArray *late_words; /* for the preprocessor, which gets them after the driver's own */
};

static void expand(struct response_files *expansion, char **words, GPtrArray *out);

static void expand_file(struct response_files *expansion, const char *name, GPtrArray *out)
{
    if (expansion->files_left == 0)
        return;
    expansion->files_left--;
    g_autofree char *path = flags_locate(expansion->context, name);
    /* Passed on as a header, a private file gets its unit discarded and named. */
    if (flags_file_is_private(path, expansion->context->index_path))
        g_ptr_array_add(out, g_strconcat("-imacros", path, NULL));
    g_autofree char *text = flags_read_file(path, expansion->context->index_path, NULL);
    g_auto(GStrv) words = text ? flags_split(g_strdelimit(text, "\r", '\n'), NULL) : NULL;
    if (words)
        expand(expansion, words, out);
}

static void expand(struct response_files *expansion, char **words, GPtrArray *out)
{
    for (; *words; words++) {
        if (**words == '@') {
            expand_file(expansion, *words + 1, out);
        } else if (g_str_has_prefix(*words, "--config=")) {
            expand_file(expansion, *words + strlen("--config="), out);
        } else if (strcmp(*words, "--config") == 0 && words[1]) {
            expand_file(expansion, *++words, out);
        } else if (g_str_has_prefix(*words, "-Wp,")) {
            g_auto(GStrv) inner = g_strsplit(*words + strlen("-Wp,"), ",", -1);
            expand(expansion, inner, expansion->late_words);
        } else if (strcmp(*words, "-Xpreprocessor") == 0 && words[1]) {
            g_ptr_array_add(expansion->late_words, g_strdup(*++words));
        } else if (g_str_has_prefix(*words, "-Xclang=")) {
            g_ptr_array_add(out, g_strdup(*words + strlen("-Xclang=")));
        } else if (strcmp(*words, "--machine") == 0 && words[1]) {
            g_ptr_array_add(out, g_strconcat("-m", *++words, NULL));
        } else if (strcmp(*words, "-Xclang") != 0) {
            g_ptr_array_add(out, option_respell(*words));
        }
    }
}

struct translation {
    const struct flag_context *context;
    const struct compiler *compiler; /* NULL if the command names none */
    VECTOR(struct compiler_option) options;
    GStrvBuilder *flags;
    char *precompiled_source; /* of the header that -include-pch has forced, or NULL */
};

/* The value of the last option with this effect, and with this name unless that is NULL. */
static const char *last_value(const struct translation *translation, enum option_effect effect,
                              const char *name)
{
    const char *value = NULL;
    VECTOR_FOREACH (const struct compiler_option, option, &translation->options)
        if (option->effect == effect && (!name || strcmp(option->name, name) == 0))
            value = option->value;
    return value;
}

/* What stands for the header at `path`, which may exist only precompiled; or NULL. */
static const char *header_source(const struct flag_context *context, const char *path)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return path;
    return context->precompiled ? g_hash_table_lookup(context->precompiled, path) : NULL;
}

/* Meson has gcc find a precompiled header in a folder that does not hold its source. */
static const char *precompiled_in_folders(const struct translation *translation, const char *name)
{
    const struct flag_context *context = translation->context;
    const char *source = NULL;
    VECTOR_FOREACH (const struct compiler_option, option, &translation->options) {
        if (source || !context->precompiled || option->effect != EFFECT_FOLDER)
            continue;
        g_autofree char *written = g_build_filename(option->value, name, NULL);
        g_autofree char *path = flags_locate(context, written);
        source = g_hash_table_lookup(context->precompiled, path);
    }
    return source;
}

/* Uses -Xclang: given a plain -include, clang's driver would load a precompiled header that lies
 * beside the source. */
static void add_forced_header(struct translation *translation, const struct compiler_option *option)
{
    g_autofree char *path = flags_locate(translation->context, option->value);
    bool is_precompiled = option->effect == EFFECT_PRECOMPILED;
    if (is_precompiled && strchr(path_name(path), '.'))
        *strrchr(path, '.') = '\0';
    const char *source = header_source(translation->context, path);
    if (is_precompiled) {
        if (!source || translation->precompiled_source)
            return;
        translation->precompiled_source = g_strdup(source);
    } else if (source && g_strcmp0(source, translation->precompiled_source) == 0) {
        return; /* CMake names it both ways, and clang reads it once */
    }
    source = source ? source : precompiled_in_folders(translation, option->value);
    g_strv_builder_add_many(translation->flags, "-Xclang", option->name, "-Xclang",
                            source ? source : option->value, NULL);
}

static void add_joined(struct translation *translation, const char *name, const char *value)
{
    g_autofree char *flag = g_strconcat(name, value, NULL);
    g_strv_builder_add(translation->flags, flag);
}

static void add_path(struct translation *translation, const char *name, const char *prefix,
                     const char *value)
{
    g_autofree char *written = g_strconcat(prefix ? prefix : "", value, NULL);
    g_autofree char *path = flags_locate(translation->context, written);
    if (g_str_has_suffix(name, "="))
        add_joined(translation, name, path);
    else
        g_strv_builder_add_many(translation->flags, name, path, NULL);
}

/* Specs apply under conditions of their own, so each macro that they mention is unknown. */
static void add_specs(struct translation *translation, const char *name)
{
    g_autofree char *path = flags_locate(translation->context, name);
    g_autofree char *text = flags_read_file(path, translation->context->index_path, NULL);
    g_auto(GStrv) words = g_strsplit_set(text ? text : "", " \t\r\n:=(){};", -1);
    for (char **word = words; *word; word++) {
        if (!g_str_has_prefix(*word, "-D") && !g_str_has_prefix(*word, "-U"))
            continue;
        g_autofree char *macro = g_regex_escape_string(*word + strlen("-D"), -1);
        if (*macro)
            add_joined(translation, FLAGS_UNKNOWN "\\b", macro);
    }
}

static void add_options(struct translation *translation)
{
    const char *prefix = NULL, *sysroot = last_value(translation, EFFECT_SYSROOT, "-isysroot");
    sysroot = sysroot ? sysroot : last_value(translation, EFFECT_SYSROOT, NULL);
    bool is_before_barrier = last_value(translation, EFFECT_BARRIER, NULL) != NULL;
    VECTOR_FOREACH (const struct compiler_option, option, &translation->options) {
        const char *value = option->value;
        const char *name =
            is_before_barrier && strcmp(option->name, "-I") == 0 ? "-iquote" : option->name;
        size_t sysroot_mark = !sysroot                              ? 0
                              : g_str_has_prefix(value, "$SYSROOT") ? strlen("$SYSROOT")
                                                                    : *value == '=';
        switch (option->effect) {
        case EFFECT_SWITCH:
            add_joined(translation, name, value);
            break;
        case EFFECT_GCC_SWITCH:
            if (translation->compiler && !translation->compiler->is_clang)
                add_joined(translation, name, value);
            break;
        case EFFECT_UNKNOWN:
            add_joined(translation, FLAGS_UNKNOWN, name);
            break;
        case EFFECT_SPECS:
            add_specs(translation, value);
            break;
        case EFFECT_FOLDER:
            add_path(translation, name, sysroot_mark ? sysroot : NULL, value + sysroot_mark);
            break;
        case EFFECT_PATH:
        case EFFECT_SYSROOT:
            add_path(translation, name, NULL, value);
            break;
        case EFFECT_AFTER_PREFIX:
        case EFFECT_IN_SYSROOT:
            add_path(translation, name, option->effect == EFFECT_IN_SYSROOT ? sysroot : prefix,
                     value);
            break;
        case EFFECT_FORCED_HEADER:
        case EFFECT_PRECOMPILED:
            add_forced_header(translation, option);
            break;
        case EFFECT_PREFIX:
            prefix = value;
            break;
        case EFFECT_BARRIER:
            is_before_barrier = false;
            break;
        default:
            break;
        }
    }
}

/* Returns whether the source is C++. Intel's compilers name processors with -x, as in -xHost. */
static bool add_language(struct translation *translation)
{
    static const char *const languages[] = {
        "c",           "c++",           "c-header",           "c++-header",
        "objective-c", "objective-c++", "objective-c-header", "objective-c++-header",
        "cuda",        "hip",           "assembler-with-cpp", "none",
        NULL};
    const char *language = "none";
    VECTOR_FOREACH (const struct compiler_option, option, &translation->options)
        if (option->effect == EFFECT_LANGUAGE && g_strv_contains(languages, option->value))
            language = option->value;
    bool is_cxx_driver = (translation->compiler && translation->compiler->is_cxx) ||
                         last_value(translation, EFFECT_LANGUAGE, "--driver-mode=g++");
    if (is_cxx_driver)
        g_strv_builder_add(translation->flags, "--driver-mode=g++");
    if (strcmp(language, "none") == 0)
        return is_cxx_driver || !g_str_has_suffix(translation->context->source, ".c");
    add_joined(translation, "-x", language);
    return strstr(language, "++") || strcmp(language, "cuda") == 0 || strcmp(language, "hip") == 0;
}

/* Older versions know the standards of 2023 only by their working names; newer ones know both. */
static void add_standard(struct translation *translation, bool is_cxx)
{
    const char *standard =
        translation->compiler ? compiler_standard(translation->compiler, is_cxx) : NULL;
    VECTOR_FOREACH (const struct compiler_option, option, &translation->options) {
        if (option->effect == EFFECT_ANSI)
            standard = is_cxx ? "c++98" : "c90";
        if (option->effect == EFFECT_STANDARD && (strstr(option->value, "++") != NULL) == is_cxx)
            standard = option->value;
    }
    if (!standard)
        return;
    g_autoptr(GString) name = g_string_new(standard);
    g_string_replace(name, "iso9899:2024", "c23", 1);
    g_string_replace(name, "23", is_cxx ? "2b" : "2x", 1);
    add_joined(translation, "-std=", name->str);
}

/* Drops each -fNAME and -fno-NAME, and returns whether the last was the former. */
static bool take_feature(struct translation *translation, const char *name)
{
    bool is_on = false;
    VECTOR_FOREACH (struct compiler_option, option, &translation->options) {
        if (option->effect != EFFECT_SWITCH || !g_str_has_prefix(option->name, "-f"))
            continue;
        bool is_off = g_str_has_prefix(option->name, "-fno-");
        const char *feature = option->name + (is_off ? strlen("-fno-") : strlen("-f"));
        if (strcspn(feature, "=") != strlen(name) || !g_str_has_prefix(feature, name))
            continue;
        /* With that library, clang ignores OpenMP. */
        is_on = !is_off && !g_str_has_suffix(feature, "=libgomp");
        option->effect = EFFECT_NONE;
    }
    return is_on;
}

/* Lets <NAME> find one of the compiler's own headers. Its whole folder would not do: libclang's
 * <stdatomic.h> passes on to any other that it finds. */
static void add_own_header(struct translation *translation, const char *name)
{
    const char *folder = translation->compiler ? translation->compiler->headers : NULL;
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    if (!path || !g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    g_autofree char *mapping = g_strconcat(FLAGS_VIRTUAL_FOLDER "/", name, ";", path, NULL);
    g_strv_builder_add_many(translation->flags, "-Xclang", "-remap-file", "-Xclang", mapping,
                            "-idirafter", FLAGS_VIRTUAL_FOLDER, NULL);
}

/* libclang gets only the macros of OpenMP and OpenACC: it hides the statement after a directive
 * that it understands. */
static void add_parallelism(struct translation *translation)
{
    static const char *const dates[][2] = {
        {"31", "201107"}, {"40", "201307"}, {"45", "201511"}, {"50", "201811"},
        {"51", "202011"}, {"52", "202111"}, {"60", "202411"},
    };
    const struct compiler *compiler = translation->compiler;
    const char *date = compiler_openmp_date(compiler ? compiler : &(struct compiler){0});
    VECTOR_FOREACH (const struct compiler_option, option, &translation->options)
        for (size_t i = 0; i < G_N_ELEMENTS(dates); i++)
            if (g_str_has_prefix(option->name, "-fopenmp-version=") &&
                g_str_has_suffix(option->name, dates[i][0]))
                date = dates[i][1];
    take_feature(translation, "openmp-version");
    bool has_openmp = take_feature(translation, "openmp");
    bool has_openacc = take_feature(translation, "openacc");
    if (has_openmp) {
        add_joined(translation, "-D_OPENMP=", date);
        add_own_header(translation, "omp.h");
    }
    if (has_openacc) {
        g_strv_builder_add(translation->flags, "-D_OPENACC=201711");
        add_own_header(translation, "openacc.h");
    }
    if ((has_openmp || has_openacc) && compiler && !compiler->is_clang)
        g_strv_builder_add(translation->flags, "-pthread");
}

static bool is_sanitized(const struct translation *translation, const char *sanitizer)
{
    bool is_on = false;
    VECTOR_FOREACH (const struct compiler_option, option, &translation->options) {
        const char *list = strstr(option->name, "sanitize=");
        g_auto(GStrv) names = list ? g_strsplit(list + strlen("sanitize="), ",", -1) : NULL;
        if (names && (g_strv_contains((const char *const *)names, sanitizer) ||
                      g_strv_contains((const char *const *)names, "all")))
            is_on = !g_str_has_prefix(option->name, "-fno-");
    }
    return is_on;
}

/* Where clang has __has_feature, gcc has these. */
static void add_sanitizer_macros(struct translation *translation)
{
    if (is_sanitized(translation, "address") || is_sanitized(translation, "kernel-address"))
        g_strv_builder_add(translation->flags, "-D__SANITIZE_ADDRESS__");
    if (is_sanitized(translation, "hwaddress"))
        g_strv_builder_add(translation->flags, "-D__SANITIZE_HWADDRESS__");
    if (is_sanitized(translation, "thread"))
        g_strv_builder_add(translation->flags, "-D__SANITIZE_THREAD__");
}

static const struct compiler *compiler_named(const struct flag_context *context, const char *word)
{
    g_autofree char *program = strchr(word, '/') ? flags_locate(context, word) : g_strdup(word);
    struct compiler *compiler = g_hash_table_lookup(context->compilers, program);
    if (!compiler) {
        compiler = compiler_identify(program);
        g_hash_table_insert(context->compilers, g_steal_pointer(&program), compiler);
    }
    return compiler;
}

GHashTable *flags_compilers_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, compiler_free);
}

static bool launches(const char *word)
{
    return compiler_is_launcher(word) ||
           (*word != '-' && *word != '@' && word[strcspn(word, "/=")] == '=');
}

/* Adds the folders of a variable such as CPATH, if a word before `end` sets it. */
static void add_search_path(struct translation *translation, char **words, char **end,
                            const char *assignment, const char *option)
{
    const char *list = "";
    for (; words < end; words++)
        if (g_str_has_prefix(*words, assignment))
            list = *words + strlen(assignment);
    g_auto(GStrv) folders = g_strsplit(list, ":", -1);
    for (char **folder = folders; *folder; folder++)
        add_path(translation, option, NULL, **folder ? *folder : ".");
}

char **flags_for_clang(char **words, const struct flag_context *context)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    struct translation translation = {context, .flags = flags};
    char **start = words;
    while (*words && launches(*words))
        words++;
    if (*words && **words != '-' && **words != '@')
        translation.compiler = compiler_named(context, *words++);

    g_autoptr(GPtrArray) expanded = g_ptr_array_new_with_free_func(g_free);
    struct response_files expansion = {context, RESPONSE_FILES_MAX, g_ptr_array_new()};
    expand(&expansion, words, expanded);
    g_ptr_array_extend_and_steal(expanded, expansion.late_words);
    g_ptr_array_add(expanded, NULL);
    for (char **rest = (char **)expanded->pdata; *rest;)
        rest = option_read(rest, vector_push(&translation.options));

    /* What the compiler implies comes first, so that the command can undo it. */
    if (translation.compiler && translation.compiler->target)
        add_joined(&translation, "--target=", translation.compiler->target);
    if (translation.compiler)
        predefined_add_flags(translation.compiler, flags);
    if (translation.compiler && !translation.compiler->is_clang)
        add_sanitizer_macros(&translation);
    add_parallelism(&translation);
    bool is_cxx = add_language(&translation);
    add_standard(&translation, is_cxx);
    add_options(&translation);
    add_search_path(&translation, start, words, "CPATH=", "-I");
    add_search_path(&translation, start, words,
                    is_cxx ? "CPLUS_INCLUDE_PATH=" : "C_INCLUDE_PATH=", "-isystem");
    /* Some warnings are errors unless they are switched off by name. */
    g_strv_builder_add_many(flags, "-w", "-Wno-everything", "-ferror-limit=0", NULL);
    vector_release(&translation.options);
    g_free(translation.precompiled_source);
    return g_strv_builder_end(flags);
}
