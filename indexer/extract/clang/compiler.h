/* What the compiler of a command does unasked. It is never run, since the command may have come
 * with a checkout: its name, its links and the folders of its installation tell enough. */
#ifndef SEXTANT_EXTRACT_CLANG_COMPILER_H
#define SEXTANT_EXTRACT_CLANG_COMPILER_H

#include <stdbool.h>

struct compiler {
    bool is_clang, is_gcc; /* with neither, it is taken to pass for gcc */
    bool is_msvc;          /* its options are not understood */
    const char *standard;  /* the one that its name fixes, as that of c99 does; or NULL */
    bool is_cxx;           /* it takes C sources for C++ */
    unsigned version;      /* the major one; 0 if it is unknown */
    char *release;         /* gcc's whole version, such as 12.2.0; or NULL */
    char *target;          /* of a cross-compiler, or NULL */
    char *headers;         /* the folder of its own headers, or NULL */
};

/* `program` is an absolute path, or a name to look for on $PATH. It need not exist. The caller owns
 * the result. */
struct compiler *compiler_identify(const char *program);
void compiler_free(void *compiler);

/* Whether `program`, such as ccache, only starts the compiler. */
bool compiler_is_launcher(const char *program);

/* Its major version, or the usual one if that is unknown. */
unsigned compiler_version(const struct compiler *compiler);

/* The value of -std that it assumes. */
const char *compiler_standard(const struct compiler *compiler, bool is_cxx);

/* The value that -fopenmp gives to _OPENMP. */
const char *compiler_openmp_date(const struct compiler *compiler);

#endif
