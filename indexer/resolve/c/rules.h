/* The rules of C and C++: what the files of this folder share. Private to resolve/.
 *
 * The index stores where each name is, and its role and kind, but no types. They are read from the
 * stored text when a question needs them. For the last name in
 *
 *     struct inode *inode = file->f_inode;
 *     spin_lock(&inode->i_lock);
 *                       ^
 * names.c sees the arrow and asks expressions.c for the type on its left; that is a local, whose
 * declaration declarators.c reads; members.c then looks into the body of `struct inode`. Names,
 * types and expressions are defined by each other, so those files call each other as the rules of
 * a grammar do. core/resolver.h says how they fail, and who owns what. */
#ifndef SEXTANT_RESOLVE_C_RULES_H
#define SEXTANT_RESOLVE_C_RULES_H

#include "resolve/core/layout.h"
#include "resolve/core/tokens.h"

/* A template's parameter, and the type that it stands for. */
struct template_binding {
    const struct code_file *file;
    uint32_t offset; /* of the parameter's name */
    const struct type *type;
    const struct template_binding *next;
};

enum type_form {
    TYPE_UNKNOWN,
    TYPE_BUILT_IN,
    TYPE_RECORD,   /* a class, struct, union or enum, which may be defined in the tree */
    TYPE_EXTERNAL, /* a name that the tree does not declare, such as std::vector */
    TYPE_POINTER,  /* or an array. A reference is the type that it refers to. */
    TYPE_FUNCTION,
    TYPE_NAMESPACE,
    TYPE_PARAMETER, /* of a template, with nothing bound to it */
    TYPE_CONSTANT,  /* a template's argument that is a number or an enumerator, which `name` spells
                     */
};

struct type {
    enum type_form form;
    bool is_const, is_enum;
    bool is_inexact;  /* it leaves out a written &, [], volatile or signed, or a pointer's const */
    bool is_unsure;   /* its name may mean another */
    bool is_guessed;  /* it may as well be a pointer to this */
    const char *name; /* unqualified; a namespace's is qualified */
    const char
        *owner; /* of a record or an external name: the qualified name around it; NULL in C */
    const struct type *target;               /* what is pointed to, or returned */
    const struct type *const *arguments;     /* of a template; ends with NULL. May be NULL. */
    const struct template_binding *bindings; /* of the templates around a record */
    const struct type *variant; /* another record that its name may mean, as on another system */
    struct scope *body;         /* of a record that has no name to be found by */
    struct code_file *file;     /* where a record's name, or a parameter, is written */
    uint32_t offset;            /* of a parameter's name */
};

extern const struct type unknown_type;

enum certainty {
    CERTAIN, /* with nothing found: what it means is not in the tree */
    LIKELY,  /* `found` is the best guess among `possible` */
    OPEN,    /* it may be any member of its name */
};

/* What one token means. */
struct meaning {
    enum certainty certainty;
    struct declarations found, possible;
    const struct template_binding *bindings; /* of the class that they are members of */
    const struct type *receiver;             /* of a member, or NULL */
    const struct type *type;                 /* of a name that is not in the tree, if it is known */
    bool is_any_member_possible;             /* beside what is LIKELY */
    bool has_external_base;                  /* the receiver has a base that is not in the tree */
    bool is_in_body;                         /* the body of a macro declares it */
};

/* ---- declarations.c: what the index knows of a name */

/* One name in one file. */
struct file_name {
    const struct hit *hits;
    size_t count;
    struct declarations declarations; /* but for locals; by offset */
    bool is_read;
};

const struct file_name *file_name(struct resolver *resolver, struct code_file *file,
                                  const char *name);
const struct hit *file_hit_at(struct resolver *resolver, struct code_file *file, const char *name,
                              uint32_t offset);

/* The names that a file defines or declares, but for locals, in order. */
const piece_vector *file_outline(struct resolver *resolver, struct code_file *file);

/* The definition or declaration there, which may be a local's; or NULL. */
struct declaration *declaration_at(struct resolver *resolver, struct code_file *file,
                                   const char *name, uint32_t offset);

/* The files that use the interned `word` in one of the ways in `flags`, in order of path. */
const file_vector *files_with(struct resolver *resolver, const char *word, unsigned flags);

enum name_search {
    DEFINITIONS,  /* at least those that are no data members */
    DECLARATIONS, /* that are no definitions */
    MEMBER_DEFINITIONS,
};

/* Throughout the tree. Unless `word` is NULL, only in the files that have that name too. */
struct declarations declarations_named(struct resolver *resolver, const char *name,
                                       enum name_search search, const char *word);

/* Those of the files in a set of languages that files_with gives. Reads no other files. */
struct declarations declarations_in_languages(struct resolver *resolver, const char *name,
                                              unsigned flags, uint64_t languages);

/* The definitions and declarations in the files right in `folder`, which is interned. */
struct declarations declarations_in_folder(struct resolver *resolver, const char *name,
                                           const char *folder);

/* The innermost scope around an offset, or NULL. */
struct scope *scope_at(struct resolver *resolver, struct code_file *file, uint32_t offset);

static inline bool scope_is_record(const struct scope *scope)
{
    return scope && (BIT(scope->kind) & (TAG_KINDS | BIT(KIND_INTERFACE) | BIT(KIND_TRAIT)));
}

/* Whether only files that include its own can name it. */
bool declaration_is_internal(struct resolver *resolver, struct declaration *declaration);

/* ---- scopes.c: qualified names, and the class that a scope belongs to */

/* Without inline and unnamed namespaces; "" for NULL. */
const char *scope_name(struct resolver *resolver, struct scope *scope);

/* That of the class, namespace or function that it belongs to. */
const char *declaration_owner_name(struct resolver *resolver, struct declaration *declaration);

bool declaration_is_constructor(const struct declaration *declaration);

/* The class whose member a function is, or that `scope` is inside of; else the unknown type. */
const struct type *scope_class(struct resolver *resolver, struct scope *scope);

/* The class whose members `scope` itself can name alone; else the unknown type. */
const struct type *scope_own_class(struct resolver *resolver, struct scope *scope);

/* What "a::B" names, as it is written before a definition in `scope`. */
const struct type *qualifier_type(struct resolver *resolver, struct code_file *file,
                                  uint32_t offset, struct scope *scope, const char *qualifier);

/* ---- lookup.c: a name from the inside out: blocks, classes, and then namespaces */

struct name_use {
    struct code_file *file;
    uint32_t offset;
    const char *name;
    uint64_t kinds;
    bool is_called;
    bool wants_only_type; /* any variant of the symbol will do, and so the search may end early */
    bool is_brief;        /* only the nearest includes are worth reading */
    bool needs_body;      /* a member is selected, so a struct cannot be opaque */
    const struct declaration *in_variable; /* the `A::x` whose initialiser holds it, or NULL */
};

struct meaning lookup_unqualified(struct resolver *resolver, const struct name_use *use);

/* The same, as if the use stood right in `scope`. */
struct meaning lookup_from(struct resolver *resolver, struct scope *scope,
                           const struct name_use *use);

/* As in `owner::name`. */
struct meaning lookup_in(struct resolver *resolver, const struct type *owner,
                         const struct name_use *use);

/* ---- namespaces.c: names outside classes */

/* Whether a declaration outside any class may be what `use` names, but for its namespace. */
bool may_be_named(struct resolver *resolver, struct declaration *declaration,
                  const struct name_use *use);

/* In the namespaces around `scope`, or in C at file scope; and in the one namespace `name`. */
struct meaning lookup_outside_classes(struct resolver *resolver, struct scope *scope,
                                      const struct name_use *use);
struct meaning lookup_in_named_namespace(struct resolver *resolver, const char *name,
                                         const struct name_use *use);

/* ---- blocks.c: what a function declares */

bool declaration_is_in_block(const struct declaration *declaration);

/* For a place in a function: where its block starts, and whether that holds another offset of the
 * file. These two also serve the other languages that have braces. */
uint32_t block_start(struct resolver *resolver, const struct scope *scope, uint32_t offset);
bool block_reaches(struct resolver *resolver, const struct scope *scope, uint32_t offset,
                   uint32_t use_offset);

/* Whether it is in no block, or in one around the use. It hides an outer one only from its own
 * place on. */
bool declaration_is_in_sight(struct resolver *resolver, const struct declaration *declaration,
                             const struct name_use *use);

/* Of those that are in sight: the definitions of the innermost block that has any, or else all. */
struct declarations keep_innermost(struct resolver *resolver, const struct name_use *use,
                                   struct declarations list);

/* ---- usings.c: `using` in C++ */

/* Sets `*meaning`, and returns true, if `using a::name;` or `using enum` in the use's file brings
 * the name into `namespace`; or with NULL, into a block around the use. To find the enums takes a
 * search of the tree. */
bool lookup_by_using(struct resolver *resolver, const struct name_use *use, const char *namespace,
                     bool includes_enums, struct meaning *meaning);

/* How many `using a::name;` the file has before the use. */
size_t usings_before(struct resolver *resolver, const struct name_use *use);

/* Whether `using namespace name;` stands anywhere in the function of a use, or in a namespace
 * around the qualified name `innermost`. */
bool namespace_is_nominated(struct resolver *resolver, const struct name_use *use,
                            const char *innermost, const char *name);

/* Whether a class has `using Base::name;`, and what its `using enum` brings in by a name. */
bool class_uses_name(struct resolver *resolver, struct scope *class, const char *name);
struct declarations enumerators_used_by(struct resolver *resolver, struct scope *record,
                                        const char *name);

/* ---- visibility.c: which of the declarations in several files a use can mean */

struct meaning choose_visible(struct resolver *resolver, const struct name_use *use,
                              struct declarations candidates);

/* Nothing, unless the file's own declarations leave no room for another's. */
struct meaning choose_in_own_file(struct resolver *resolver, const struct name_use *use,
                                  struct declarations own);

/* Those in the use's file, and in the headers that it includes. */
struct declarations keep_included(struct resolver *resolver, const struct name_use *use,
                                  struct declarations list);

/* Whether two in one file are one symbol, in different #if arms. */
bool are_variants(struct resolver *resolver, struct declaration *a, struct declaration *b);

/* Those that `file` reaches by its includes. Unless `is_cut` is NULL the search is brief, and tells
 * there whether it gave up. */
struct declarations search_includes(struct resolver *resolver, const struct code_file *file,
                                    struct declarations list, bool wants_any, bool *is_cut);

/* ---- definitions.c: from a declaration to its definitions */

/* Whether a C function or variable is defined only in other files, which include none of its
 * declarations. That may be a copy for another program. */
bool is_defined_apart(struct resolver *resolver, const struct name_use *use,
                      struct declarations found);

/* What defines the symbol that `declaration` declares: itself, for a definition. */
struct declarations definitions_of(struct resolver *resolver, struct declaration *declaration);

/* ---- members.c: the inside of classes */

/* Throughout the tree, with any specialisations. */
struct declarations record_definitions(struct resolver *resolver, const struct type *type);

/* The definitions of a record type, as bodies: several, if it has variants. Ends with NULL. */
struct scope **record_bodies(struct resolver *resolver, const struct type *type, const char *member,
                             enum certainty *certainty);

/* The first of record_bodies, and the declaration whose body one is. Each may be NULL. */
struct scope *record_body(struct resolver *resolver, const struct type *type);
struct declaration *declaration_of_body(struct resolver *resolver, const struct scope *body);

struct meaning lookup_member(struct resolver *resolver, const struct type *type, const char *name,
                             uint64_t kinds, bool includes_made);

/* What is declared in its body, in order; without what macros make. */
struct declarations record_members(struct resolver *resolver, struct scope *record);

/* Its direct bases, with `bindings` applied. Ends with NULL. */
const struct type *const *record_bases(struct resolver *resolver, struct scope *record,
                                       const struct template_binding *bindings);

bool enum_is_scoped(struct resolver *resolver, struct scope *scope);

/* The tokens at the name of a C++ class that is written out; else NULL. */
struct tokens *record_head(struct resolver *resolver, const struct scope *record);

/* ---- templates.c: arguments and specialisations */

const struct template_binding *binding_new(struct resolver *resolver,
                                           struct template_binding binding);

/* Binds the parameters of the template whose head is at `start` to `arguments`, or to their
 * defaults. */
const struct template_binding *bind_template(struct tokens *tokens, int start,
                                             const struct type *const *arguments,
                                             const struct template_binding *outer);

/* The same for a class, whose body is `record`. */
const struct template_binding *bind_record(struct resolver *resolver, const struct scope *record,
                                           const struct type *type);

/* The tokens at the name of a class, if arguments follow that; else NULL. */
struct tokens *specialisation_head(struct resolver *resolver, const struct scope *class);

/* The one of `class` that the definition of a member names, as in `void A<int>::f()`; or NULL. */
struct scope *specialisation_before(struct resolver *resolver, const struct scope *member,
                                    const struct type *class);

struct template_choice {
    struct declarations chosen; /* the definitions that the arguments lead to */
    struct declarations rivals; /* the specialisations that they leave open; none if it is sure */
};
struct template_choice choose_specialisation(struct resolver *resolver, const struct type *type);

/* ---- types.c: making types */

struct type *type_new(struct resolver *resolver, struct type type);
const struct type *type_pointer_to(struct resolver *resolver, const struct type *target);
const struct type *type_built_in(struct resolver *resolver, const char *name);
const struct type *type_with_const(struct resolver *resolver, const struct type *type,
                                   bool is_const);

const struct type *type_made_inexact(struct resolver *resolver, const struct type *type);

/* `type`, with `other` as a variant of the record that it is or points to. */
const struct type *type_with_variant(struct resolver *resolver, const struct type *type,
                                     const struct type *other);

/* `type`, marked as a guess down to the record that it points to. */
const struct type *type_doubted(struct resolver *resolver, const struct type *type);

const struct type *type_of_scope(struct resolver *resolver, struct scope *record);

/* A copy that ends with NULL. */
const struct type *const *types_of_array(struct resolver *resolver, const GPtrArray *types);

/* ---- heads.c: the start of a declaration */

/* The tokens around its name, which is at the index `*at`. */
struct tokens *declaration_tokens(struct resolver *resolver, struct declaration *declaration,
                                  int *at);

/* Whether a keyword of that kind, or that word, stands before its name or after its parameters. */
bool declaration_says(struct resolver *resolver, struct declaration *declaration,
                      enum token_kind keyword);
bool declaration_has_word(struct resolver *resolver, struct declaration *declaration,
                          const char *word);

/* The index of the first token of the declaration that holds the name at `at`. */
int declaration_start(struct tokens *tokens, int at);

/* The definition of `A::x` whose sizes or initialiser hold the token at `at`, or NULL. */
const struct declaration *qualified_variable_before(struct tokens *tokens, int at);

/* The `struct` or its like whose body ends at `close`, or LOST. May replace `*tokens`. */
int tag_of_body(struct tokens **tokens, int close);

/* ---- specifiers.c: types by name */

/* What the name that ends at `last` names, with any qualifier and template arguments. */
const struct type *read_type_name(struct tokens *tokens, int last, uint64_t kinds);

/* The arguments between the angle brackets that open at `open`. Ends with NULL. */
const struct type *const *read_template_arguments(struct tokens *tokens, int open);

/* What the name at `at`, which has `meaning`, names with those template arguments. */
const struct type *type_named_by(struct tokens *tokens, int at, struct meaning meaning,
                                 const struct type *const *arguments);

/* The specifiers that end at `last`, and start no sooner than `first`. NULL for `auto`. */
const struct type *read_specifiers(struct tokens *tokens, int first, int last);

/* ---- declarators.c: declared types */

/* Of a variable or function, its type; of a class, typedef or namespace, what it names. */
const struct type *declaration_type(struct resolver *resolver, struct declaration *declaration,
                                    const struct template_binding *bindings);

/* The type that is written from `first` to `last`, as in a cast. */
const struct type *read_type(struct tokens *tokens, int first, int last);

/* The type that is declared for the name at `name`. */
const struct type *read_declared_type(struct tokens *tokens, int name, enum kind kind);

/* The result of `auto f(...)` or of a lambda, whose parameters end before `at`. */
const struct type *deduce_result(struct tokens *tokens, int at);

/* Whether the tokens from `first` to `last` are a type rather than an expression. */
bool starts_type(struct tokens *tokens, int first, int last);

/* ---- expressions.c: the types of expressions */

const struct type *type_of_expression(struct tokens *tokens, int first, int last);

/* Of the postfix expression that ends at `last`, such as `a.b[i]` or `f(x)`. */
const struct type *type_ending_at(struct tokens *tokens, int last);

/* The object that a member is selected from, which is `*this` where none is written; or NULL. */
const struct type *implicit_receiver(struct tokens *tokens, const struct meaning *meaning);

/* What `*`, `->` and a range-for make of a type. */
const struct type *type_dereferenced(struct resolver *resolver, const struct type *type);
const struct type *type_behind_arrow(struct resolver *resolver, const struct type *type);
const struct type *type_of_elements(struct resolver *resolver, const struct type *type);

/* ---- initialisers.c: designators */

/* The record that the designator whose dot is at `dot` names a member of; NULL if that dot starts
 * no designator. */
const struct type *designated_record(struct tokens *tokens, int dot);

/* The same for the name at `at`, in GNU C's `{ name: value }`. */
const struct type *old_designated_record(struct tokens *tokens, int at);

/* The opening brace around the token at `at`, or LOST. It may be outside the macro that the token
 * comes from, so `*tokens` may be replaced. */
int initialiser_around(struct tokens **tokens, int at);

/* The type of what the braces that open at `open` initialise. */
const struct type *type_of_braces(struct tokens *tokens, int open);

/* The member of `record` that the element at `at` initialises, counted by its commas; or NULL. */
struct declaration *member_by_position(struct tokens *tokens, int at, const struct type *record);

/* ---- dynasm_types.c: receivers in DynASM */

/* The record that the arrow at `arrow` selects from, if a `.type` names it; else NULL. */
const struct type *dynasm_receiver(struct tokens *tokens, int arrow);

/* ---- library.c: the C++ standard library, whose headers are not in the tree */

/* The type of a member, or what it returns; `name` may be an operator: "[]", "*", "->" or "()". */
const struct type *library_member(struct resolver *resolver, const struct type *type,
                                  const char *name);
const struct type *library_element(struct resolver *resolver, const struct type *type);

/* Of a method that takes one element. */
const struct type *library_parameter(struct resolver *resolver, const struct type *type,
                                     const char *method);

/* Of a pair, tuple or array. */
const struct type *library_part(struct resolver *resolver, const struct type *type, size_t index);

const struct type *library_function(struct resolver *resolver, const char *name,
                                    const struct type *const *template_arguments,
                                    const struct type *first_argument);

/* Knows the streams and the exceptions. */
bool library_derives(const struct type *type, const struct type *base);

/* The type of a name that the tree does not declare. */
const struct type *library_type(struct resolver *resolver, const char *owner, const char *name);

/* ---- overloads.c: parameters and arguments */

/* Whether the types of two functions' parameters, of which they have as many, could be the same. */
bool parameters_may_agree(struct resolver *resolver, struct declaration *a, struct declaration *b);

struct signature {
    const char *text; /* "(int,Slice&)const": equal for a function's declaration and definition */
    unsigned count, required;
    bool is_variadic, is_const;
    bool is_known; /* false if no list of parameters follows the name */
};

/* The parenthesis that opens the parameters after the name at `name`, or LOST. */
int parameters_of(struct tokens *tokens, int name);

/* Of a function's definition; NULL if it has no such parameter, or that has no name. */
struct declaration *parameter_at(struct resolver *resolver, struct declaration *function,
                                 unsigned index);

/* Of a function's declaration or definition. */
const struct type *parameter_type(struct resolver *resolver, struct declaration *function,
                                  unsigned index);

const struct signature *declaration_signature(struct resolver *resolver,
                                              struct declaration *function);

/* Narrows `meaning` to the overloads that fit the arguments that open at `open`. */
void choose_overload(struct tokens *tokens, int open, struct meaning *meaning);

/* Narrows it by whether the receiver is const. */
void choose_by_const(struct resolver *resolver, struct meaning *meaning);

/* Adds what the arguments tell of a function template's parameters. */
const struct template_binding *deduce_arguments(struct tokens *tokens, int open,
                                                struct declaration *function,
                                                const struct template_binding *bindings);

/* ---- macro_calls.c: looking through macros */

/* Of the definitions that a macro has in several #if arms or headers. */
enum { MACRO_VARIANTS_TRIED = 3 };

/* The expansion of a use of a macro, whose name is at `at`; NULL if it takes arguments and has
 * none, or is inside itself. Sets `*last` to the use's last token. */
struct tokens *expand_macro(struct tokens *tokens, int at, struct declaration *declaration,
                            int *last);

/* NULL for what only an assembler would take for a macro. */
const struct macro *macro_of(struct resolver *resolver, struct declaration *declaration);

bool macro_names_itself(struct resolver *resolver, struct declaration *declaration);

/* `b`, for a declaration that is `#define a b`; else NULL. */
const char *macro_alias(struct resolver *resolver, struct declaration *declaration);

/* Whether `tokens` come from the expansion of a macro of that name. */
bool is_inside_macro(const struct tokens *tokens, const char *name);

/* The macros that the name at `at` may be. */
struct declarations macros_named(struct tokens *tokens, int at);

/* If the name at `at` is a macro's argument and becomes a member or a tag, sets `meaning`. */
bool resolve_as_argument(struct tokens *tokens, int at, struct meaning *meaning);

/* ---- made.c: what macros declare */

/* A record whose braces are at `open` and `close` of an expansion. */
struct scope *made_scope(struct tokens *expansion, int open, int close, const char *name);

/* The kind of what the name at `at` of an expansion declares, judging by its neighbours: `of_data`
 * for a variable or member, and KIND_UNKNOWN for a use. */
enum kind kind_declared_at(struct tokens *tokens, int at, enum kind of_data);

/* The definitions of a record type that macros make. */
struct declarations made_records(struct resolver *resolver, const struct type *type);

/* The type of the variable that the use of a macro at `at` declares. */
const struct type *type_declared_by_macro(struct tokens *tokens, int at);

/* The members that macros in the body of a record make. */
struct declarations made_members(struct resolver *resolver, struct scope *record);

/* The definitions that macros make outside classes. `file`, unless it is NULL, asks for a local
 * that is in sight at `offset`. */
struct declarations made_declarations(struct resolver *resolver, const char *name,
                                      const char *qualifier, struct code_file *file,
                                      uint32_t offset, bool includes_locals);
bool made_search_is_long(struct resolver *resolver, const char *name);

/* Finds the expansion that holds a made declaration, if it can. */
void find_expansion(struct resolver *resolver, struct declaration *made);

/* For a member at `at` whose struct is unknown: the field that the macro's use around it declares,
 * as in `EVENT(name, FIELDS(FIELD(int, pid)), ASSIGN(entry->pid = 1))`. NULL if there is none. */
struct declaration *field_of_macro_use(struct tokens *tokens, int at);

/* ---- locals.c: the locals that macros and #if arms keep from the parser */

/* Whether a macro has been given the name before, in the same function: it may declare a local. */
bool feeds_macro_in_function(struct resolver *resolver, const struct name_use *use);

/* Of `L` in `LIBRARY_FUNCTION(print) { L->top; }`, where the macro gives the parameters; or NULL.
 */
const struct type *made_parameter_type(struct tokens *tokens, const char *name);

/* A name that a macro's body declares, as in ({ typeof(x) copy = (x); copy; }). */
struct meaning resolve_in_body(struct tokens *tokens, int at);

/* The local that a name in a macro's body means where the macro is used, or is defined; or NULL. */
struct declaration *local_in_sight(struct tokens *tokens, const char *name);

/* The local that the parser bound a name to, and those that stand for it in other #if arms. */
struct declarations locals_bound_to(struct resolver *resolver, struct piece name, uint32_t binding);

/* Whether a name in a macro's body may mean a local of some function that uses the macro. */
bool may_be_hidden(struct tokens *tokens, const char *name, const struct meaning *meaning);

/* ---- names.c: what a token means, by its place in the syntax */

/* The name at `at` as a member of `record`, or as a macro that stands for one. */
struct meaning lookup_selected(struct tokens *tokens, int at, const struct type *record,
                               uint64_t kinds);

/* With `wants_only_type`, as in struct name_use. */
struct meaning resolve_token(struct tokens *tokens, int at, uint64_t kinds, bool wants_only_type);

#endif
