#include "extract/clang/options.h"

#include <glib.h>
#include <stdbool.h>

/* Where an option has its value: -DX, -D X, --define-macro=X. */
enum form { BARE = 0, JOINED = 1, SEPARATE = 2, EQUALS = 4 };
enum { SHORT = JOINED | SEPARATE, LONG = EQUALS | SEPARATE };

/* The first row that fits counts, so a name comes before any that is its start. */
static const struct spelling {
    const char *written;
    unsigned forms;
    enum option_effect effect;
    const char *name; /* NULL if it is as written */
} spellings[] = {
    {"-D", SHORT, EFFECT_SWITCH, NULL},
    {"--define-macro", LONG, EFFECT_SWITCH, "-D"},
    {"-U", SHORT, EFFECT_SWITCH, NULL},
    {"--undefine-macro", LONG, EFFECT_SWITCH, "-U"},
    {"-target", SEPARATE, EFFECT_SWITCH, "--target="},
    {"--target", LONG, EFFECT_SWITCH, "--target="},
    {"-stdlib", EQUALS, EFFECT_SWITCH, "-stdlib="},
    {"--stdlib", LONG, EFFECT_SWITCH, "-stdlib="},
    {"--driver-mode=g++", BARE, EFFECT_LANGUAGE, NULL},
    {"-x", SHORT, EFFECT_LANGUAGE, NULL},
    {"--language", LONG, EFFECT_LANGUAGE, "-x"},
    {"-std", EQUALS, EFFECT_STANDARD, NULL},
    {"--std", LONG, EFFECT_STANDARD, NULL},
    {"-ansi", BARE, EFFECT_ANSI, NULL},
    {"--ansi", BARE, EFFECT_ANSI, NULL},

    {"-I-", BARE, EFFECT_BARRIER, NULL},
    {"--include-barrier", BARE, EFFECT_BARRIER, NULL},
    {"-I", SHORT, EFFECT_FOLDER, NULL},
    {"--include-directory", LONG, EFFECT_FOLDER, "-I"},
    {"-iquote", SHORT, EFFECT_FOLDER, NULL},
    {"-isystem-after", SHORT, EFFECT_FOLDER, "-idirafter"},
    {"-isystem", SHORT, EFFECT_FOLDER, NULL},
    {"-idirafter", SHORT, EFFECT_FOLDER, NULL},
    {"--include-directory-after", LONG, EFFECT_FOLDER, "-idirafter"},
    {"-iprefix", SHORT, EFFECT_PREFIX, NULL},
    {"--include-prefix", LONG, EFFECT_PREFIX, NULL},
    {"-iwithprefixbefore", SHORT, EFFECT_AFTER_PREFIX, "-I"},
    {"--include-with-prefix-before", LONG, EFFECT_AFTER_PREFIX, "-I"},
    {"-iwithprefix", SHORT, EFFECT_AFTER_PREFIX, "-idirafter"},
    {"--include-with-prefix", LONG, EFFECT_AFTER_PREFIX, "-idirafter"},
    {"--include-with-prefix-after", LONG, EFFECT_AFTER_PREFIX, "-idirafter"},
    {"-iwithsysroot", SHORT, EFFECT_IN_SYSROOT, "-isystem"},
    {"-iframeworkwithsysroot", SHORT, EFFECT_IN_SYSROOT, "-iframework"},
    {"-isysroot", SHORT, EFFECT_SYSROOT, NULL},
    {"--sysroot", LONG, EFFECT_SYSROOT, NULL},
    {"-cxx-isystem", SHORT, EFFECT_PATH, NULL},
    {"-stdlib++-isystem", SHORT, EFFECT_PATH, NULL},
    {"-F", SHORT, EFFECT_PATH, NULL},
    {"-iframework", SHORT, EFFECT_PATH, NULL},
    {"--gcc-toolchain", EQUALS, EFFECT_PATH, "--gcc-toolchain="},
    {"-gcc-toolchain", SEPARATE, EFFECT_PATH, "--gcc-toolchain="},
    {"--gcc-install-dir", EQUALS, EFFECT_PATH, "--gcc-install-dir="},
    {"--embed-dir", LONG, EFFECT_PATH, "--embed-dir="},

    {"-include-pch", SEPARATE, EFFECT_PRECOMPILED, "-include"},
    {"-include", SHORT, EFFECT_FORCED_HEADER, NULL},
    {"--include", LONG, EFFECT_FORCED_HEADER, "-include"},
    {"-imacros", SHORT, EFFECT_FORCED_HEADER, NULL},
    {"--imacros", LONG, EFFECT_FORCED_HEADER, "-imacros"},

    {"-O", BARE, EFFECT_SWITCH, NULL},
    {"-O", JOINED, EFFECT_SWITCH, NULL},
    {"--optimize", BARE, EFFECT_SWITCH, "-O"},
    {"--optimize", EQUALS, EFFECT_SWITCH, "-O"},
    {"-pthread", BARE, EFFECT_SWITCH, NULL},
    {"-pthreads", BARE, EFFECT_SWITCH, "-pthread"},
    {"-nostdinc", BARE, EFFECT_SWITCH, NULL},
    {"--no-standard-includes", BARE, EFFECT_SWITCH, "-nostdinc"},
    {"-nostdinc++", BARE, EFFECT_SWITCH, NULL},
    {"-nostdlibinc", BARE, EFFECT_SWITCH, NULL},
    {"-nobuiltininc", BARE, EFFECT_SWITCH, NULL},
    {"-ibuiltininc", BARE, EFFECT_SWITCH, NULL},
    {"-trigraphs", BARE, EFFECT_SWITCH, NULL},
    {"--trigraphs", BARE, EFFECT_SWITCH, "-trigraphs"},
    {"-undef", BARE, EFFECT_SWITCH, NULL},
    {"-EB", BARE, EFFECT_SWITCH, NULL},
    {"-EL", BARE, EFFECT_SWITCH, NULL},
    {"-qopenmp", BARE, EFFECT_SWITCH, "-fopenmp"},
    {"-fiopenmp", BARE, EFFECT_SWITCH, "-fopenmp"},
    {"-fplan9-extensions", BARE, EFFECT_SWITCH, "-fms-extensions"},
    {"-ftemplate-depth-", JOINED, EFFECT_SWITCH, "-ftemplate-depth="},
    {"-fno-builtin-", JOINED, EFFECT_SWITCH, NULL},

    /* libclang does not define the macros that gcc does for these. */
    {"-posix", BARE, EFFECT_SWITCH, "-D_POSIX_SOURCE"},
    {"-frounding-math", BARE, EFFECT_GCC_SWITCH, "-D__ROUNDING_MATH__"},
    {"-fno-rounding-math", BARE, EFFECT_GCC_SWITCH, "-U__ROUNDING_MATH__"},
    {"-fsignaling-nans", BARE, EFFECT_GCC_SWITCH, "-D__SUPPORT_SNAN__"},
    {"-fno-signaling-nans", BARE, EFFECT_GCC_SWITCH, "-U__SUPPORT_SNAN__"},

    /* libclang cannot do as these ask. */
    {"-A", SHORT, EFFECT_UNKNOWN, "#\\s*\\w+\\s*\\("},
    {"--assert", LONG, EFFECT_UNKNOWN, "#\\s*\\w+\\s*\\("},
    {"-fexec-charset", EQUALS, EFFECT_UNKNOWN, "if.*'"},
    {"-fwide-exec-charset", EQUALS, EFFECT_UNKNOWN, "if.*'"},
    {"-traditional", JOINED, EFFECT_UNKNOWN, "__STDC"},
    {"--traditional", JOINED, EFFECT_UNKNOWN, "__STDC"},
    {"-fstack-protector-explicit", BARE, EFFECT_UNKNOWN, "__SSP"},
    {"-fmodules", BARE, EFFECT_UNKNOWN, "\\(\\s*modules|__cpp_modules"},
    {"--driver-mode=cl", BARE, EFFECT_UNKNOWN, "^(el)?if"},
    {"-specs", LONG, EFFECT_SPECS, NULL},
    {"--specs", LONG, EFFECT_SPECS, NULL},

    /* The values of these might pass for options. */
    {"-o", SEPARATE, EFFECT_NONE, NULL},
    {"-MF", SEPARATE, EFFECT_NONE, NULL},
    {"-MJ", SEPARATE, EFFECT_NONE, NULL},
    {"-MQ", SEPARATE, EFFECT_NONE, NULL},
    {"-MT", SEPARATE, EFFECT_NONE, NULL},
    {"-Xassembler", SEPARATE, EFFECT_NONE, NULL},
    {"-Xlinker", SEPARATE, EFFECT_NONE, NULL},
    {"-Xanalyzer", SEPARATE, EFFECT_NONE, NULL},
    {"-Xarch_device", SEPARATE, EFFECT_NONE, NULL},
    {"-Xopenmp-target", SEPARATE, EFFECT_NONE, NULL},
    /* Each -m option is kept but these, which could make libclang write a file or load a plugin. */
    {"-mllvm", LONG, EFFECT_NONE, NULL},
    {"-mmlir", LONG, EFFECT_NONE, NULL},
    {"-module", JOINED, EFFECT_NONE, NULL},
    /* These take the next word, which is dropped as any other is. */
    {"-meabi", BARE, EFFECT_NONE, NULL},
    {"-mthread-model", BARE, EFFECT_NONE, NULL},
    {"-m", JOINED, EFFECT_SWITCH, NULL},
};

/* Of -fNAME, -fno-NAME and -fNAME=VALUE: those that change the language, the layout of types or a
 * predefined macro. Many of the rest write files or load plugins. */
/* clang-format off */
static const char *const features[] = {
    "PIC", "PIE", "access-control", "aligned-allocation", "aligned-new", "altivec", "apple-kext",
    "asm", "asm-blocks", "associative-math", "blocks", "borland-extensions", "bracket-depth",
    "builtin", "cf-protection", "char8_t", "clang-abi-compat", "constexpr-depth", "constexpr-steps",
    "coroutines", "coroutines-ts", "cxx-exceptions", "declspec", "define-target-os-macros",
    "delayed-template-parsing", "digraphs", "dollars-in-identifiers",
    "double-square-bracket-attributes", "dwarf-exceptions", "enable-matrix", "exceptions",
    "experimental-library", "fast-math", "finite-math-only", "fixed-point", "force-enable-int128",
    "fp-eval-method", "fp-model", "freestanding", "gnu-inline-asm", "gnu-keywords", "gnu89-inline",
    "gnuc-version", "honor-infinities", "honor-nans", "hosted", "inline", "lax-vector-conversions",
    "math-errno", "max-type-align", "ms-compatibility", "ms-compatibility-version", "ms-extensions",
    "msc-version", "new-alignment", "objc-arc", "objc-exceptions", "objc-runtime", "openacc",
    "openmp", "openmp-version", "operator-names", "pack-struct", "pascal-strings", "pic", "pie",
    "raw-string-literals", "reciprocal-math", "relaxed-template-template-args", "ropi", "rtti",
    "rtti-data", "rwpi", "sanitize", "seh-exceptions", "short-enums", "short-wchar", "signed-char",
    "signed-zeros", "sized-deallocation", "sjlj-exceptions", "stack-protector",
    "stack-protector-all", "stack-protector-strong", "strict-flex-arrays", "template-depth",
    "threadsafe-statics", "trigraphs", "unsafe-math-optimizations", "unsigned-char",
    "writable-strings", "zvector", NULL,
};
/* clang-format on */

static bool is_feature(const char *word)
{
    if (!g_str_has_prefix(word, "-f"))
        return false;
    word += g_str_has_prefix(word, "-fno-") ? strlen("-fno-") : strlen("-f");
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    return g_strv_contains(features, name);
}

/* The long option that `word` abbreviates, or NULL. */
static const char *completion_of(const char *word)
{
    const char *whole = NULL;
    for (const struct spelling *row = spellings; row < spellings + G_N_ELEMENTS(spellings); row++) {
        if (strcmp(row->written, word) == 0)
            return NULL;
        if (!whole && g_str_has_prefix(row->written, word))
            whole = row->written;
    }
    return whole;
}

char *option_respell(const char *word)
{
    if (!g_str_has_prefix(word, "--") || !word[2])
        return g_strdup(word);
    if (g_str_has_prefix(word, "--machine-") || g_str_has_prefix(word, "--machine="))
        return g_strconcat("-m", word + strlen("--machine-"), NULL);
    g_autofree char *feature = g_strconcat("-f", word + strlen("--"), NULL);
    struct compiler_option option;
    option_read((char *[]){feature, NULL}, &option);
    if (option.effect != EFFECT_NONE)
        return g_steal_pointer(&feature);
    const char *whole = completion_of(word);
    return g_strdup(whole ? whole : word);
}

char **option_read(char **words, struct compiler_option *option)
{
    for (const struct spelling *row = spellings; row < spellings + G_N_ELEMENTS(spellings); row++) {
        if (!g_str_has_prefix(*words, row->written))
            continue;
        const char *rest = *words + strlen(row->written);
        *option = (struct compiler_option){row->effect, row->name ? row->name : row->written, rest};
        if (*rest == '=' && (row->forms & EQUALS)) {
            option->value++;
            return words + 1;
        }
        if (*rest ? row->forms & JOINED : row->forms == BARE)
            return words + 1;
        if (!*rest && (row->forms & SEPARATE) && words[1]) {
            option->value = words[1];
            option->effect = *words[1] ? option->effect : EFFECT_NONE;
            return words + 2;
        }
    }
    *option =
        (struct compiler_option){is_feature(*words) ? EFFECT_SWITCH : EFFECT_NONE, *words, ""};
    return words + 1;
}
