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

/* What a profile says of the place of one sample. */
struct compiled_sample {
    bool is_unqualified;    /* its symbol may lack its scopes */
    bool is_generated;      /* by a JIT compiler */
    bool has_object;        /* the profile names its program or library */
    bool object_is_foreign; /* and that was not built from the tree */
    bool file_is_unit;      /* its file is one that nothing is inlined from, as a rule */
};

/* A definition that the sample's symbol may be. */
struct compiled_candidate {
    uint32_t function; /* any number that the caller knows it by */
    enum symbol_fit fit;
    bool is_compiled;        /* its language is one that object files are made from */
    bool has_file, has_line; /* it is in the sample's file; its lines include the sample's */
};

/* Starts with no ties. */
struct compiled_choice {
    uint32_t function; /* the last of the best */
    uint32_t ties;     /* how many are best: 0 if none fits */
    uint32_t rank;
    bool is_by_line;
};

/* Keeps the candidate with the most evidence: the sample's line, then its file, then the name. */
void compiled_choice_offer(struct compiled_choice *choice, const struct compiled_sample *sample,
                           const struct compiled_candidate *candidate);

struct script_function {
    uint32_t count;       /* of the file's functions of that name */
    bool has_line;        /* one of them is around the line */
    struct extent extent; /* the innermost of those, or else the last of all */
};

/* Which function of the loaded script an interpreter's profiler means by `symbol`, at a `line` that
 * is 0 if it gives none. */
struct script_function resolve_script_function(struct source *source, const char *symbol,
                                               uint32_t line);

/* As demangle, but also for both of Rust's manglings. Its hashes and escapes are dropped. */
char *symbol_demangle(const char *text);

#endif
