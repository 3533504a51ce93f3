#include "tree/language.h"

#include <glib.h>
#include <string.h>

static const char *const cxx_extensions[] = {"cc",   "cpp", "cxx", "c++", "cp",  "hh",
                                             "hpp",  "hxx", "h++", "tcc", "ipp", "tpp",
                                             "cppm", "ixx", "txx", NULL};
static const char *const shared_extensions[] = {"h", "inc", "def", "inl", NULL};

static bool is_among(const char *extension, const char *const *extensions)
{
    for (; *extensions; extensions++)
        if (g_ascii_strcasecmp(extension, *extensions) == 0)
            return true;
    return false;
}

enum language language_of_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    if (!dot || strchr(dot, '/'))
        return LANGUAGE_TEXT;
    if (strcmp(dot, ".c") == 0)
        return LANGUAGE_C;
    /* .C is C++ on Unix, and C from systems that write names in capitals. */
    if (strcmp(dot, ".C") == 0 || is_among(dot + 1, shared_extensions))
        return LANGUAGE_C_OR_CXX;
    return is_among(dot + 1, cxx_extensions) ? LANGUAGE_CXX : LANGUAGE_TEXT;
}
