#include "clang/flags.h"

#include "base/lines.h"
#include "base/path.h"

enum { RESPONSE_FILES_MAX = 64 };

static const char *const launchers[] = {"ccache", "sccache", "distcc", "icecc", "env", NULL};

/* Each takes a value, joined to it or as the next argument. Longer names come first. */
static const char *const path_options[] = {
    "-isystem",     "-iquote",  "-idirafter", "-isysroot", "--sysroot",
    "-include-pch", "-include", "-imacros",   "-I",        NULL};
static const char *const word_options[] = {"-D", "-U", "-x", "-target", "--target", NULL};

/* Each is dropped with the next argument, which might pass for a flag. */
static const char *const dropped_pairs[] = {"-o",     "-MF",      "-MT",         "-MQ", "-MJ",
                                            "-mllvm", "-Xlinker", "-Xassembler", NULL};

static const char *const kept_flags[] = {"-ansi",       "-pthread",     "-nostdinc",
                                         "-nostdinc++", "-nostdlibinc", "-nobuiltininc",
                                         "-trigraphs",  "-undef",       NULL};
static const char *const kept_prefixes[] = {"-stdlib=", "-O", NULL};

/* Of -fNAME, -fno-NAME and -fNAME=VALUE. */
static const char *const kept_features[] = {"PIC",
                                            "PIE",
                                            "access-control",
                                            "aligned-new",
                                            "asm",
                                            "blocks",
                                            "bracket-depth",
                                            "builtin",
                                            "char8_t",
                                            "constexpr-depth",
                                            "constexpr-steps",
                                            "cxx-exceptions",
                                            "declspec",
                                            "delayed-template-parsing",
                                            "exceptions",
                                            "fast-math",
                                            "freestanding",
                                            "gnu-keywords",
                                            "gnu89-inline",
                                            "ms-compatibility",
                                            "ms-extensions",
                                            "operator-names",
                                            "pack-struct",
                                            "pic",
                                            "pie",
                                            "rtti",
                                            "short-enums",
                                            "short-wchar",
                                            "signed-char",
                                            "sized-deallocation",
                                            "template-depth",
                                            "unsigned-char",
                                            NULL};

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

char *flags_read_file(const char *path, GError **error)
{
    char *text = NULL;
    size_t length;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "there is no file %s", path);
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

/* Opens response files, and unwraps what is passed on to the preprocessor or the front end. */
static void expand(char **words, const struct flag_context *context, unsigned *files_left,
                   GPtrArray *out)
{
    for (; *words; words++) {
        g_auto(GStrv) inner = NULL;
        if (**words == '@' && *files_left) {
            --*files_left;
            g_autofree char *path = flags_locate(context, *words + 1);
            g_autofree char *text = flags_read_file(path, NULL);
            inner = text ? flags_split(g_strdelimit(text, "\r", '\n'), NULL) : NULL;
        } else if (g_str_has_prefix(*words, "-Wp,")) {
            inner = g_strsplit(*words + strlen("-Wp,"), ",", -1);
        } else if (strcmp(*words, "-Xclang") != 0 && strcmp(*words, "-Xpreprocessor") != 0) {
            g_ptr_array_add(out, g_strdup(*words));
        }
        if (inner)
            expand(inner, context, files_left, out);
    }
}

static const char *prefix_among(const char *const *prefixes, const char *word)
{
    while (*prefixes && !g_str_has_prefix(word, *prefixes))
        prefixes++;
    return *prefixes;
}

static bool is_kept(const char *word)
{
    if (g_strv_contains(kept_flags, word) || prefix_among(kept_prefixes, word))
        return true;
    /* Some of the machine's flags name files, and none that matters does. */
    if (g_str_has_prefix(word, "-m"))
        return !g_str_has_prefix(word, "-mllvm") && !g_str_has_prefix(word, "-module");
    if (!g_str_has_prefix(word, "-f"))
        return false;
    word += g_str_has_prefix(word, "-fno-") ? strlen("-fno-") : strlen("-f");
    g_autofree char *feature = g_strndup(word, strcspn(word, "="));
    return g_strv_contains(kept_features, feature);
}

struct translation {
    const struct flag_context *context;
    GStrvBuilder *flags;
    GPtrArray *late_folders;
    const char *standards[2]; /* for C, and for C++ */
    bool is_cxx;
    char **words;
};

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
    for (char **word = translation->words; context->precompiled && !source && *word; word++) {
        if (!g_str_has_prefix(*word, "-I"))
            continue;
        g_autofree char *written = g_build_filename(*word + strlen("-I"), name, NULL);
        g_autofree char *path = flags_locate(context, written);
        source = g_hash_table_lookup(context->precompiled, path);
    }
    return source;
}

/* Past the driver, which would swap the header for a precompiled one that lies beside it. */
static void add_forced_header(struct translation *translation, const char *option, const char *name)
{
    g_autofree char *path = flags_locate(translation->context, name);
    if (strcmp(option, "-include-pch") == 0) {
        char *ending = strrchr(path, '.');
        if (!ending)
            return;
        *ending = '\0';
        if (!header_source(translation->context, path))
            return;
        option = "-include";
    }
    const char *source = header_source(translation->context, path);
    source = source ? source : precompiled_in_folders(translation, name);
    g_strv_builder_add_many(translation->flags, "-Xclang", option, "-Xclang",
                            source ? source : name, NULL);
}

static void add_path_option(struct translation *translation, const char *option, const char *value)
{
    if (g_str_has_prefix(option, "-include") || strcmp(option, "-imacros") == 0) {
        add_forced_header(translation, option, value);
        return;
    }
    g_autofree char *path = flags_locate(translation->context, value);
    g_autofree char *plain = g_canonicalize_filename(path, NULL);
    /* The bodies in system headers are skipped, and those in the tree are wanted. */
    if (strcmp(option, "-isystem") == 0 && path_inside(translation->context->root, plain))
        g_ptr_array_add(translation->late_folders, g_steal_pointer(&path));
    else
        g_strv_builder_add_many(translation->flags, option, path, NULL);
}

static void add_word_option(struct translation *translation, const char *option, const char *value)
{
    if (strcmp(option, "-x") == 0)
        translation->is_cxx = strstr(value, "++") != NULL;
    g_autofree char *joined =
        g_strconcat(g_str_has_suffix(option, "target") ? "--target=" : option, value, NULL);
    if (*value)
        g_strv_builder_add(translation->flags, joined);
}

/* Returns how many words it took. */
static unsigned add_flag(struct translation *translation, char **words)
{
    const char *word = words[0];
    const char *path_option = prefix_among(path_options, word);
    const char *option = path_option ? path_option : prefix_among(word_options, word);
    if (option) {
        const char *joined = word + strlen(option);
        const char *value = *joined ? joined + (*joined == '=' && option[1] == '-') : words[1];
        if (value)
            (path_option ? add_path_option : add_word_option)(translation, option, value);
        return *joined || !value ? 1 : 2;
    }
    if (g_strv_contains(dropped_pairs, word))
        return words[1] ? 2 : 1;
    if (g_str_has_prefix(word, "-std=") || g_str_has_prefix(word, "--std="))
        translation->standards[strstr(word, "++") != NULL] = strchr(word, '=') + 1;
    else if (is_kept(word))
        g_strv_builder_add(translation->flags, word);
    return 1;
}

/* `aarch64-linux-gnu-g++-12` tells the target and the language. */
static void add_compiler(struct translation *translation, const char *compiler)
{
    static const char *const endings[] = {"-gcc", "-g++", "-clang", "-cc", "-c++"};
    g_autofree char *name = g_path_get_basename(compiler);
    if (strstr(name, "++")) {
        translation->is_cxx = true;
        g_strv_builder_add(translation->flags, "--driver-mode=g++");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        char *ending = strstr(name, endings[i]);
        if (ending && memchr(name, '-', (size_t)(ending - name))) {
            *ending = '\0';
            add_word_option(translation, "--target", name);
            break;
        }
    }
}

/* Older versions know the standards of 2023 only by their working names; newer ones know both. */
static void add_standard(struct translation *translation)
{
    const char *standard = translation->standards[translation->is_cxx];
    if (!standard)
        return;
    g_autoptr(GString) flag = g_string_new("-std=");
    g_string_append(flag, standard);
    g_string_replace(flag, "23", translation->is_cxx ? "2b" : "2x", 1);
    g_strv_builder_add(translation->flags, flag->str);
}

static bool launches(const char *word)
{
    g_autofree char *name = g_path_get_basename(word);
    return g_strv_contains(launchers, name) || (*word != '-' && strchr(name, '='));
}

char **flags_for_clang(char **words, const struct flag_context *context)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    g_autoptr(GPtrArray) late_folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) expanded = g_ptr_array_new_with_free_func(g_free);
    struct translation translation = {context, flags, late_folders,
                                      .is_cxx = !g_str_has_suffix(context->source, ".c") &&
                                                !g_str_has_suffix(context->source, ".h")};
    while (*words && launches(*words))
        words++;
    if (*words && **words != '-')
        add_compiler(&translation, *words++);
    expand(words, context, &(unsigned){RESPONSE_FILES_MAX}, expanded);
    g_ptr_array_add(expanded, NULL);
    translation.words = (char **)expanded->pdata;
    for (char **word = translation.words; *word;)
        word += add_flag(&translation, word);
    for (guint i = 0; i < late_folders->len; i++)
        g_strv_builder_add_many(flags, "-I", late_folders->pdata[i], NULL);
    add_standard(&translation);
    /* Some warnings are errors unless they are switched off by name. */
    g_strv_builder_add_many(flags, "-w", "-Wno-everything", "-ferror-limit=0", NULL);
    return g_strv_builder_end(flags);
}
