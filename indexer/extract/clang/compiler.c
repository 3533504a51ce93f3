#include "extract/clang/compiler.h"

#include "util/path.h"

#include <glob.h>
#include <stdlib.h>

/* A compiler that is not installed, and has no version in its name, is taken for one of these. */
enum { USUAL_GCC = 12, USUAL_CLANG = 16 };

bool compiler_is_launcher(const char *program)
{
    static const char *const launchers[] = {"ccache",     "sccache", "distcc", "icecc",
                                            "buildcache", "env",     NULL};
    return g_strv_contains(launchers, path_name(program));
}

/* Without links. The caller frees it; NULL unless it is a file and no launcher. */
static char *real_compiler(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    bool is_one = real && g_file_test(real, G_FILE_TEST_IS_REGULAR) && !compiler_is_launcher(real);
    return is_one ? g_steal_pointer(&real) : NULL;
}

/* Like ccache, goes on along $PATH from a link to a launcher. */
static char *find_installed(const char *program)
{
    bool is_path = g_path_is_absolute(program);
    char *real = is_path ? real_compiler(program) : NULL;
    if (real || (is_path && !g_file_test(program, G_FILE_TEST_EXISTS)))
        return real;
    const char *search_path = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(search_path ? search_path : "", ":", -1);
    for (char **folder = folders; *folder && !real; folder++) {
        g_autofree char *path = g_build_filename(*folder, path_name(program), NULL);
        real = real_compiler(path);
    }
    return real;
}

/* Where the name of the driver starts in one such as `aarch64-linux-gnu-g++-12`; or NULL. */
static const char *driver_in(const char *name)
{
    static const char *const drivers[] = {"clang", "gcc", "g++", "c++", "cc"};
    for (const char *part = name; part; part = strchr(part, '-'), part += part != NULL)
        for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++)
            if (g_str_has_prefix(part, drivers[i]))
                return part;
    return NULL;
}

static unsigned version_in(const char *name)
{
    const char *driver = driver_in(name);
    return driver ? (unsigned)strtoul(driver + strcspn(driver, G_CSET_DIGITS), NULL, 10) : 0;
}

/* The first version of three parts in `text` that has this major one and ends a string; or NULL. */
static char *release_in(struct slice text, unsigned major)
{
    g_autofree char *pattern =
        g_strdup_printf("(?<![\\d.])%u\\.\\d\\d?\\.\\d\\d?(?=\\x00|\\z)", major);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return text.length &&
                   g_regex_match_full(regex, text.data, (gssize)text.length, 0, 0, &match, NULL)
               ? g_match_info_fetch(match, 0)
               : NULL;
}

/* Debian's names have only the major version, but the program holds what -dumpfullversion prints.
 */
static char *find_release(const struct compiler *compiler, const char *name, const char *real)
{
    char *release = release_in(slice_of(name), compiler->version);
    g_autoptr(GMappedFile) file =
        !release && compiler->headers ? g_mapped_file_new(real, FALSE, NULL) : NULL;
    if (!file)
        return release;
    struct slice bytes = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    return release_in(bytes, compiler->version);
}

/* PREFIX/bin/gcc has PREFIX/lib/gcc/TARGET/VERSION/include, and clang PREFIX/lib/clang/VERSION/
 * include. Takes the version that is known already, or else the newest. */
static void read_installation(struct compiler *compiler, const char *real)
{
    g_autofree char *bin = g_path_get_dirname(real);
    g_autofree char *pattern =
        compiler->is_clang
            ? g_strconcat(bin, "/../lib*/clang/[0-9]*/include", NULL)
            : g_strconcat(bin, "/../lib*/gcc/", compiler->target ? compiler->target : "*",
                          "/[0-9]*/include", NULL);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    unsigned named = compiler->version;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        g_autofree char *folder = g_path_get_dirname(found.gl_pathv[i]);
        unsigned version = (unsigned)strtoul(path_name(folder), NULL, 10);
        if (named ? version != named : version < compiler->version)
            continue;
        compiler->version = version;
        g_free(compiler->headers);
        compiler->headers = g_canonicalize_filename(found.gl_pathv[i], NULL);
    }
    globfree(&found);
}

struct compiler *compiler_identify(const char *program)
{
    const char *name = path_name(program), *driver = driver_in(name);
    /* POSIX's c89 and c99 are scripts around cc. */
    bool is_c89 = g_str_has_prefix(name, "c89"), is_c99 = g_str_has_prefix(name, "c99");
    g_autofree char *real = find_installed(is_c89 || is_c99 ? "cc" : program);
    const char *real_name = real ? path_name(real) : name;
    struct compiler *compiler = g_new(struct compiler, 1);
    *compiler = (struct compiler){
        .is_clang = strstr(name, "clang") || strstr(real_name, "clang"),
        .is_msvc = g_regex_match_simple("^(clang-)?cl(-\\d+|\\.exe)?$", name,
                                        G_REGEX_RAW | G_REGEX_CASELESS, 0),
        .standard = is_c89   ? "c89"
                    : is_c99 ? "c99"
                             : NULL,
        .is_cxx = strstr(name, "++") || strcmp(name, "icpc") == 0 || strcmp(name, "icpx") == 0,
        .version = version_in(name) ? version_in(name) : version_in(real_name),
    };
    /* A target has two parts at least, unlike the first word of `musl-gcc`. */
    if (driver > name && memchr(name, '-', (size_t)(driver - 1 - name)))
        compiler->target = g_strndup(name, (size_t)(driver - 1 - name));
    /* Another compiler in /usr/bin, such as nvcc, must not take gcc's installation for its own. */
    if (real && driver_in(real_name))
        read_installation(compiler, real);
    compiler->is_gcc = !compiler->is_clang &&
                       (strstr(real_name, "gcc") || strstr(real_name, "g++") || compiler->headers);
    if (compiler->is_gcc)
        compiler->release = find_release(compiler, name, real);
    return compiler;
}

void compiler_free(void *compiler)
{
    g_free(((struct compiler *)compiler)->target);
    g_free(((struct compiler *)compiler)->headers);
    g_free(((struct compiler *)compiler)->release);
    g_free(compiler);
}

/* A row holds from its version on. */
static const struct defaults {
    bool is_clang;
    unsigned version;
    const char *c, *cxx, *openmp;
} releases[] = {
    {false, 0, "gnu89", "gnu++98", "201107"},  {false, 5, "gnu11", "gnu++98", "201307"},
    {false, 6, "gnu11", "gnu++14", "201511"},  {false, 8, "gnu17", "gnu++14", "201511"},
    {false, 11, "gnu17", "gnu++17", "201511"}, {false, 15, "gnu23", "gnu++17", "201511"},
    {false, 16, "gnu23", "gnu++20", "202111"}, {true, 0, "gnu11", "gnu++98", "201107"},
    {true, 6, "gnu11", "gnu++14", "201107"},   {true, 10, "gnu11", "gnu++14", "201511"},
    {true, 11, "gnu17", "gnu++14", "201811"},  {true, 16, "gnu17", "gnu++17", "201811"},
    {true, 17, "gnu17", "gnu++17", "202011"},
};

unsigned compiler_version(const struct compiler *compiler)
{
    return compiler->version ? compiler->version : compiler->is_clang ? USUAL_CLANG : USUAL_GCC;
}

static const struct defaults *defaults_of(const struct compiler *compiler)
{
    unsigned version = compiler_version(compiler);
    const struct defaults *row = releases + G_N_ELEMENTS(releases) - 1;
    while (row->is_clang != compiler->is_clang || row->version > version)
        row--;
    return row;
}

const char *compiler_standard(const struct compiler *compiler, bool is_cxx)
{
    if (compiler->standard && !is_cxx)
        return compiler->standard;
    return is_cxx ? defaults_of(compiler)->cxx : defaults_of(compiler)->c;
}

const char *compiler_openmp_date(const struct compiler *compiler)
{
    return defaults_of(compiler)->openmp;
}
