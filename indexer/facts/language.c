#include "facts/language.h"

#include "facts/facts.h"
#include "util/path.h"

#include <glib.h>

/* Raise it with any change to what is recorded of C, C++ or their extensions. */
#define C_FAMILY_VERSION "5"

const struct language_spec language_specs[] = {
    [LANGUAGE_TEXT] = {"text", "plain", "", "", "1"},
    [LANGUAGE_C] = {"c", "", "*.c", "", C_FAMILY_VERSION},
    [LANGUAGE_CXX] = {"c++", "cxx cpp",
                      "*.cc *.cpp *.cxx *.c++ *.cp *.hh *.hpp *.hxx *.h++ *.tcc *.ipp *.tpp *.cppm "
                      "*.ixx *.txx *.ccm *.cxxm *.c++m *.mpp *.mxx *.hp *.icc *.tlh *.tli *.ino "
                      "*.pde *.ii",
                      "", C_FAMILY_VERSION},
    /* .C is C++ on Unix, and C from systems that write names in capitals. */
    [LANGUAGE_C_OR_CXX] = {"c-or-c++", "", "*.h *.inc *.def *.inl *.hin *.C", "", C_FAMILY_VERSION},
    [LANGUAGE_CUDA] = {"cuda", "", "*.cu *.cuh *.hip", "", C_FAMILY_VERSION},
    [LANGUAGE_OPENCL] = {"opencl", "", "*.cl *.opencl", "", C_FAMILY_VERSION},
    [LANGUAGE_OBJC] = {"objective-c", "objc", "*.m", "", C_FAMILY_VERSION},
    [LANGUAGE_OBJCXX] = {"objective-c++", "objc objcpp", "*.mm", "", C_FAMILY_VERSION},
    [LANGUAGE_DYNASM] = {"dynasm", "dasc", "*.dasc", "", C_FAMILY_VERSION},
    [LANGUAGE_DYNASM_CXX] = {"dynasm++", "dynasm dasc", "", "", C_FAMILY_VERSION},
    [LANGUAGE_YACC] = {"yacc", "bison", "*.y", "", C_FAMILY_VERSION},
    [LANGUAGE_YACC_CXX] = {"yacc++", "yacc bison", "*.yy *.ypp *.yxx *.y++", "", C_FAMILY_VERSION},
    [LANGUAGE_LEX] = {"lex", "flex", "*.l *.lex", "", C_FAMILY_VERSION},
    [LANGUAGE_LEX_CXX] = {"lex++", "lex flex", "*.ll *.lpp *.lxx *.l++", "", C_FAMILY_VERSION},
    [LANGUAGE_ASSEMBLY] = {"assembly", "asm", "*.S *.s *.sx *.asm *.nasm *.masm", "", "4"},
    [LANGUAGE_TABLEGEN] = {"tablegen", "td", "*.td", "", "1"},
    [LANGUAGE_KCONFIG] = {"kconfig", "", "Kconfig Kconfig.* Kconfig-*", "", "2"},
    [LANGUAGE_DEFCONFIG] = {"defconfig", "dotconfig", "defconfig *_defconfig", "", "1"},
    [LANGUAGE_MAKE] =
        {"make", "makefile kbuild",
         "Makefile makefile GNUmakefile Kbuild *.mk *.mak *.make Makefile.* Makefile-* "
         "Makefile_* Kbuild.*",
         "make", "2"},
    [LANGUAGE_CMAKE] = {"cmake", "", "CMakeLists.txt *.cmake", "", "2"},
    [LANGUAGE_DEVICETREE] = {"devicetree", "dts", "*.dts *.dtsi *.dtso", "", "1"},
    [LANGUAGE_DT_BINDING] = {"dt-binding", "", "", "", "2"},
#include "grammar_languages.inc"
};

G_STATIC_ASSERT(G_N_ELEMENTS(language_specs) <= LANGUAGE_LIMIT);
const enum language language_count = G_N_ELEMENTS(language_specs);

struct slice language_next_word(const char **list)
{
    struct slice word = {*list, strcspn(*list, " ")};
    *list += word.length + ((*list)[word.length] == ' ');
    return word;
}

enum language language_named(struct slice name)
{
    for (enum language language = 0; language < language_count; language++)
        if (slice_equal(slice_of(language_name(language)), name))
            return language;
    return LANGUAGE_TEXT;
}

uint64_t languages_of_type(const char *type)
{
    g_autofree char *folded = g_ascii_strdown(type, -1);
    uint64_t set = 0;
    for (enum language language = 0; language < language_count; language++) {
        const char *others = language_specs[language].types;
        struct slice name = slice_of(language_name(language));
        while (name.length && !slice_equal(name, slice_of(folded)))
            name = language_next_word(&others);
        set |= name.length ? BIT(language) : 0;
    }
    return set;
}

enum language language_of_rule(const char *rule)
{
    g_autofree char *type = g_strchomp(g_strndup(rule, strcspn(rule, ":")));
    uint64_t set = languages_of_type(type);
    return set ? (enum language)__builtin_ctzll(set) : language_count;
}

char *language_list(void)
{
    GString *list = g_string_new(NULL);
    for (enum language language = 0; language < language_count; language++)
        if (language != LANGUAGE_C_OR_CXX)
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", language_name(language));
    return g_string_free(list, FALSE);
}

bool path_is_translation_unit(const char *path)
{
    /* Not Yacc's, since part of such a file becomes a header. */
    static const char *const suffixes[] = {".c",    ".C",  ".cc", ".cp",  ".cpp", ".cxx",
                                           ".c++",  ".cu", ".m",  ".mm",  ".S",   ".s",
                                           ".dasc", ".l",  ".ll", ".lpp", NULL};
    const char *dot = strrchr(path, '.');
    return dot && g_strv_contains(suffixes, dot);
}

bool path_is_included_text(const char *path)
{
    return !path_is_translation_unit(path) && !path_is_header(path);
}
