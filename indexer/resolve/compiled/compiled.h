/* Which functions the symbols of a program were compiled from. This is the way in for profiles,
 * which ask about thousands at once. It stands apart from resolve.h so that lookups need not link a
 * demangler for Rust. */
#ifndef SEXTANT_RESOLVE_COMPILED_COMPILED_H
#define SEXTANT_RESOLVE_COMPILED_COMPILED_H

#include "resolve/resolve.h"

struct compiled_symbol {
    const char *text;        /* as a profiler prints it, mangled or not; NULL to pass it over */
    bool may_be_unqualified; /* the profiler may have left out its scopes */
    bool is_lambda;          /* set by resolve_compiled */
};

struct compiled_function {
    size_t symbol;         /* its place in the request */
    struct source *source; /* loaded, until the callback returns */
    struct extent extent;
    enum symbol_fit fit; /* FIT_NONE if it fits only as an unqualified name */
    bool has_prefix;     /* it is a label, and the symbol is its name behind a prefix */
};

struct compiled_request {
    struct compiled_symbol *symbols;
    size_t count;
    const char *machine; /* that ran the program, as `uname -m` calls it; or NULL */
    void (*on_found)(const struct compiled_function *function, void *data);
    void *data;
};

/* Reports every definition that each symbol may be. */
bool resolve_compiled(struct snapshot *snapshot, const struct compiled_request *request,
                      GError **error);

/* As demangle, but also for both of Rust's manglings. Its hashes and escapes are dropped. */
char *symbol_demangle(const char *text);

#endif
