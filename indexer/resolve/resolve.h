/* What names mean. This header is the way into resolve/, but for profiles: see compiled/compiled.h.
 *
 * Where the compiler has seen a token, its answer stands. Elsewhere the rules of the language are
 * applied to the stored text (see c/rules.h and modules/modules.h), and a token that they cannot
 * settle is unsure. */
#ifndef SEXTANT_RESOLVE_RESOLVE_H
#define SEXTANT_RESOLVE_RESOLVE_H

#include "facts/demangle.h"
#include "snapshot/source.h"

/* ---- From one occurrence to what it means. `hit` is in the loaded file `source`, where a failure
 * is left for source_check. Strings last until the next question on the same thread. */

/* A definition, or a declaration of what the tree does not define. */
struct symbol {
    const char *name, *qualified_name;
    uint64_t id; /* the same for its other #if arms and architectures */
    enum kind kind;
    const char *path;
    uint32_t offset;
    bool is_private; /* to its file, and to those that include it */
    bool is_cxx;
    uint32_t length;
    const char *made_by; /* as in struct hit */
    bool has_parameters; /* of a macro */
    unsigned argument;   /* unless 0, it stands for that argument, from 1, of the calls through this
                                 pointer */
};
DEFINE_VECTOR(symbol_vector, struct symbol)

struct resolution {
    bool is_sure;               /* it means `symbol`, a local, or something outside the tree */
    struct symbol symbol;       /* the likeliest; its name is NULL if there is none */
    const char *qualified_name; /* NULL if it is unsure, a local, or outside the tree */
};

struct resolution resolve_hit(struct source *source, const struct hit *hit);

/* The hit's own; but to name a function of the C family without a call takes its address. */
unsigned resolve_access(struct source *source, const struct hit *hit);

/* As resolve_hit for a call, where the name of a class means its constructor. `*choices` gets the
 * number of symbols that it may mean. */
struct resolution resolve_call(struct source *source, const struct hit *hit, unsigned *choices);

enum relation {
    RELATION_BASE,
    RELATION_DERIVED,
    RELATION_OVERRIDES,
    RELATION_OVERRIDDEN_BY,
    RELATION_MEMBER,
    RELATION_COUNT
};

/* Replaces the contents of `relatives` with the direct ones of a definition or declaration. A base
 * that is not in the tree has no path. */
void resolve_relatives(struct source *source, const struct hit *hit, enum relation relation,
                       symbol_vector *relatives);

/* Replaces the contents of `definitions` with those of a virtual method's overrides or of a class's
 * heirs, and of theirs in turn. */
void resolve_descendants(struct source *source, const struct hit *hit, symbol_vector *definitions);

/* Replaces the contents of `overriders` with the methods that a call may reach in place of the
 * virtual one that it names: those of the classes that its receiver may have. */
void resolve_overriders(struct source *source, const struct hit *call, symbol_vector *overriders);

/* A destructor that a `delete` may call. */
struct deletion {
    uint32_t offset, length; /* of the keyword */
    struct symbol destructor;
    const char *via; /* the qualified name of the one that it overrides; NULL for that one, which
                        comes first */
};
DEFINE_VECTOR(deletion_vector, struct deletion)

/* Replaces the contents of `deletions` with those in `span`. */
void resolve_deletions(struct source *source, struct span span, deletion_vector *deletions);

/* The files that may have some, in order of path. The caller owns the list; NULL is failure. */
file_vector *resolve_deleting_files(struct snapshot *snapshot, GError **error);

/* A definition or declaration on one line, without its body or value; NULL outside the C family.
 * Sets `*start` to the offset at which it starts. */
const char *resolve_signature(struct source *source, const struct hit *hit, uint32_t *start);

enum symbol_fit {
    FIT_NONE,
    FIT_PARTLY, /* the source leaves namespaces out: `using namespace`, or a macro, supplies them */
    FIT_EXACTLY,
};

/* Whether a linker's symbol may have been compiled from `hit`, which defines or declares its
 * unqualified name. Overloads are told apart by their number of parameters, their built-in types
 * and `const`; a typedef fits any type. */
enum symbol_fit symbol_fit(const struct linker_symbol *symbol, struct source *source,
                           const struct hit *hit);

/* Sets `*is_possible` to whether some macro seems able to paste `name` together. */
bool resolve_may_be_pasted(struct snapshot *snapshot, const char *name, bool *is_possible,
                           GError **error);

/* Sets `*is_long` to whether a lookup of the definitions of `name` would read many macros. */
bool resolve_macro_search_is_long(struct snapshot *snapshot, const char *name, bool *is_long,
                                  GError **error);

/* ---- Pointers to functions, one step at a time. A pointer here is whatever may hold a function's
 * address: a variable, parameter or member, or a function for its result. Each function here
 * replaces the contents of its list, and is otherwise like those above. */

static inline uint64_t pointer_key(const struct symbol *pointer)
{
    return pointer->id + pointer->argument;
}

struct flow {
    enum flow_step step;
    struct symbol to; /* a pointer; with no path, just the name of what cannot be followed */
    uint32_t offset;  /* of the name, or of the macro's argument that it is pasted from */
    bool is_unsure;
};
DEFINE_VECTOR(flow_vector, struct flow)

/* What becomes of the value of a reference; with `is_result`, of what its call gives. */
void resolve_flows(struct source *source, const struct hit *hit, bool is_result,
                   flow_vector *flows);

/* Whether that value is called at once, also as in `(*p)(x)`, `table[i](x)` or by a macro. Much
 * quicker than resolve_flows. */
bool resolve_is_called(struct source *source, const struct hit *hit, bool is_result);

/* Whether a reference may name a function, of the tree or not; or, if `or_pointer`, a pointer. */
bool resolve_may_be_function(struct source *source, const struct hit *hit, bool or_pointer);

/* As resolve_flows for a function's definition, wherever a macro of its file pastes its name
 * together. */
void resolve_pasted_flows(struct source *source, const struct hit *function, flow_vector *flows);

/* Of a function's definition, from 1; it has no name if there is none. */
struct symbol resolve_parameter(struct source *source, const struct hit *function, unsigned number);

/* The variables, parameters and members that an occurrence may mean, if they are pointers. */
void resolve_pointers(struct source *source, const struct hit *hit, symbol_vector *pointers,
                      bool *is_unsure);

enum incoming_kind {
    INCOMING_FUNCTION,  /* its address goes in; with no path, it is outside the tree */
    INCOMING_POINTER,   /* what this other pointer holds goes in */
    INCOMING_PARAMETER, /* it is that `argument` of a function that pointers may call */

    /* The rest say where to look further. */
    INCOMING_USES,               /* at those of a function or macro */
    INCOMING_INITIALISERS,       /* wherever a type's name, all that `symbol` has, is spelt */
    INCOMING_OUTER_INITIALISERS, /* the same for a struct that holds that type */
};

struct incoming_flow {
    enum incoming_kind kind;
    struct symbol symbol;
    const char *table; /* the variable whose initialiser does it, or NULL */
    uint32_t offset;
    bool is_unsure;
};
DEFINE_VECTOR(incoming_flow_vector, struct incoming_flow)

/* What goes into the pointer with that key, at one occurrence: of the pointer itself, if `reason`
 * is INCOMING_POINTER, and else of what an earlier flow of that kind named. */
void resolve_incoming_flows(struct source *source, const struct hit *hit, uint64_t pointer,
                            enum incoming_kind reason, incoming_flow_vector *incoming);

/* ---- From a name or a place to its occurrences */

struct location {
    const char *path;
    uint32_t line;   /* from 1; 0 to use `offset` */
    uint32_t column; /* from 1; 0 for what the line defines, or else its only name */
    uint32_t offset;
    const char *made_name; /* or NULL; picks what a macro makes of the word at `offset` */
};

struct selector_request {
    const char *name; /* plain, qualified or mangled; NULL to use `at` */
    struct location at;
    uint64_t entity; /* with `name`: the compiler's id of the symbol, or 0 */

    bool wants_made;        /* with a plain name: look for definitions that macros make too */
    bool wants_other_names; /* ... and what it names under another spelling, as by JNI */
    bool wants_references;  /* so look for the aliases under which it is imported */
};

/* The symbols that were asked about: all that are spelt so, for a plain name. It does not change,
 * so threads may share it. */
struct selector;

/* The caller owns the result. Fails with ERROR_NOT_FOUND if `at` is in no indexed file, and with
 * ERROR_INVALID if no name is there. */
struct selector *selector_new(struct snapshot *snapshot, const struct selector_request *request,
                              GError **error);
void selector_free(struct selector *selector); /* accepts NULL */

/* Unqualified. Borrowed. */
const char *selector_name(const struct selector *selector);

bool selector_is_by_spelling(const struct selector *selector);

/* Whether some of its occurrences are spelt otherwise. */
bool selector_has_other_names(const struct selector *selector);

/* The qualifier of a name whose owner the tree does not have; else NULL. Borrowed. */
const char *selector_unknown_owner(const struct selector *selector);

/* The path at which a limit ended the search for definitions that macros make; "" if that was
 * before any, and NULL if none did. Borrowed. */
const char *selector_cut_at(const struct selector *selector);

/* The files that may have its occurrences in `roles` (BIT(enum role); 0 for all), in order of path.
 * The caller owns the list; NULL is failure. */
file_vector *selector_files(const struct selector *selector, struct snapshot *snapshot,
                            unsigned roles, GError **error);

/* Before the references in `files`, a list from selector_files, are matched: drops those that can
 * have none, and makes matching quicker in the rest. Call it once, before threads share it. */
bool selector_narrow(struct selector *selector, struct snapshot *snapshot, file_vector *files,
                     GError **error);

/* Build files and device trees define common words by the hundred: `clean`, `uart0`. Where the
 * program defines the name too, that is what a bare name asks for. Drops the files of those other
 * languages, and returns the set of them. */
uint64_t pass_over_auxiliary(file_vector *files);

/* As source_hits_of_in, for all its names. */
void selector_hits_in(const struct selector *selector, struct source *source,
                      struct hit_range *range, hit_vector *hits);

/* Whether one of those may mean it. Sets `hit->is_unsure`. */
bool selector_matches(const struct selector *selector, struct source *source, struct hit *hit);

/* Appends its definitions that macros make in a loaded file. They borrow from the selector. */
void selector_add_made(const struct selector *selector, const struct source *source,
                       hit_vector *hits);

#endif
