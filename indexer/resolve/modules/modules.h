/* What names mean in the languages that import: those with an `imports` line in their
 * language.conf. Private to resolve/. For the last name in
 *
 *     from net import http as web
 *     web.Client.connect()
 *                ^
 * lookup.c reads the chain back to `web` and finds the clause that binds it, locating.c finds the
 * files of `net`, and members.c goes down through `http` and `Client`. No types are read, so a
 * member of a variable is matched by its spelling, as unsure.
 *
 * The rules of core/resolver.h on failure and on memory hold here too. */
#ifndef SEXTANT_RESOLVE_MODULES_MODULES_H
#define SEXTANT_RESOLVE_MODULES_MODULES_H

#include "facts/import_rule.h"
#include "resolve/c/rules.h"

/* A name or a keyword at one place. */
struct written_word {
    const char *text; /* interned; NULL if there is none */
    uint32_t offset;
};

/* Whatever has names that another file can import. */
struct module {
    struct code_file *file; /* or NULL */
    struct scope *scope;    /* the namespace or `mod` in that file, or NULL for all of it */
    const char *folder;     /* with its slash: holds its submodules, or in Go its files; or NULL */
    const char *package;    /* by which Java's files name it; or NULL */
    bool is_c;              /* cgo's */
    bool is_guessed;        /* another may be meant */
    const struct import_rule *rule;
};

/* What a word stands for. Zero is unknown; known with nothing else is outside the tree. */
struct referent {
    bool is_known, is_unsure;
    struct declarations found;
    struct declarations overrides; /* that a call may reach instead */
    const struct module *module;
};

static inline const struct import_rule *file_rule(const struct code_file *file)
{
    return import_rule_of(file->language);
}

static inline bool referent_is_outside(struct referent referent)
{
    return referent.is_known && !referent.found.count && !referent.module;
}

/* ---- clauses.c: a file's clauses, and the text around a word */

struct file_clause {
    enum module_clause_kind kind;
    struct code_file *file;
    struct scope *scope;
    const struct file_clause *from; /* the CLAUSE_FROM around it, or NULL */
    uint32_t start, end;            /* of its path; of a CLAUSE_FROM, of its module's */
    const char *text;               /* of a module or a package, without quotes */
    struct written_word last;       /* of its path */
    struct written_word bound;      /* the name that it binds or exports */
    struct file_clause *next_of_kind, *next_of_name;
    bool is_being_followed;
};

/* Each gives the first of a list in the order of the file, or NULL. */
struct file_clause *clauses_of_kind(struct resolver *resolver, struct code_file *file,
                                    enum module_clause_kind kind);
struct file_clause *clauses_binding(struct resolver *resolver, struct code_file *file,
                                    const char *name);

/* The clause whose path has a word at `offset`, and the import or export whose alias is there. */
struct file_clause *clause_with_word(struct resolver *resolver, struct code_file *file,
                                     uint32_t offset);
struct file_clause *clause_with_alias(struct resolver *resolver, struct code_file *file,
                                      uint32_t offset);

static inline bool clause_is_import(const struct file_clause *clause)
{
    return clause->kind >= CLAUSE_IMPORT && clause->kind <= CLAUSE_IMPORT_DEFAULT;
}

static inline bool clause_is_export(const struct file_clause *clause)
{
    return clause->kind >= CLAUSE_EXPORT && clause->kind <= CLAUSE_EXPORT_DEFAULT;
}

/* The import that a variable is defined to hold, as in `const a = require("a")`; or NULL. */
struct file_clause *import_into(struct resolver *resolver, struct code_file *file, const char *name,
                                uint32_t offset);

/* "" if the file names none. */
const char *file_package(struct resolver *resolver, struct code_file *file);

bool declaration_is_foreign(struct resolver *resolver, const struct declaration *declaration);

/* Whether Lua's `local` keeps it to its file. */
bool is_declared_local(struct resolver *resolver, const struct declaration *declaration);

/* Whether a selector such as a dot stands before `offset`. `*owner` gets the word before that,
 * which has no text after a call or the like. */
bool is_selected(struct resolver *resolver, struct code_file *file, uint32_t offset,
                 struct written_word *owner);

/* A little of the text from `offset` on, less its leading blanks. Borrowed from the file. */
struct slice text_after(struct resolver *resolver, struct code_file *file, uint32_t offset);

/* ---- locating.c: from a module's name to its files */

struct module *module_new(struct resolver *resolver, struct module module);

/* The file at `path`, which may hold "..", or NULL. */
struct code_file *file_at(struct resolver *resolver, const char *path);

/* The first of the rule's files for the module at `path`, or NULL. */
const struct module *module_at(struct resolver *resolver, const struct import_rule *rule,
                               const char *path);

/* The files whose paths end with `tail`, nearest to `from` first. The caller owns the list. */
file_vector *files_ending_with(struct resolver *resolver, const struct code_file *from,
                               const char *tail);

/* The nearest module whose path ends with `tail`, as a guess; or NULL. */
const struct module *module_ending_with(struct resolver *resolver, const struct code_file *from,
                                        const char *tail);

/* Cuts the last folder off `folder`, which is empty or ends with a slash. False at the root. */
bool folder_go_up(GString *folder);

/* What a CLAUSE_FROM names by its text; NULL if that is outside the tree. */
const struct module *module_named(struct resolver *resolver, struct code_file *from,
                                  const char *text);

/* The module `name` in the folder of `parent`, or NULL. */
const struct module *submodule(struct resolver *resolver, const struct module *parent,
                               const char *name);

/* The name by which files that import a folder know it, or NULL. */
const char *folder_package(struct resolver *resolver, const struct module *module);

/* ---- script_paths.c: JavaScript's specifiers */

const struct module *module_by_path(struct resolver *resolver, struct code_file *from,
                                    const char *specifier);

/* ---- crates.c: Rust's tree of modules. Each gives NULL for none. */

const struct module *crate_module_at(struct resolver *resolver, struct code_file *file,
                                     struct scope *scope);
const struct module *crate_child(struct resolver *resolver, const struct declaration *item);
const struct module *crate_parent(struct resolver *resolver, const struct module *module);
const struct module *crate_root(struct resolver *resolver, const struct module *module);
const struct module *crate_named(struct resolver *resolver, struct code_file *from,
                                 const char *name);

/* Whether it adds members to a type that is defined elsewhere, as `impl` does. */
bool scope_is_container(struct resolver *resolver, const struct scope *scope);

/* ---- members.c: the names in a module or a class */

struct referent referent_of(struct resolver *resolver, struct declarations found);
struct referent referents_unite(struct resolver *resolver, struct referent a, struct referent b);

struct referent member_of(struct resolver *resolver, struct referent owner, const char *name,
                          struct code_file *from);
struct referent member_of_class(struct resolver *resolver, struct scope *class, const char *name);
struct referent member_of_bases(struct resolver *resolver, struct scope *class, const char *name);

/* What is defined or imported by that name right in `scope`; and what its wildcards bring in.
 * Unless `use_offset` is NONE, only in the blocks around that. */
struct referent bound_in(struct resolver *resolver, struct code_file *file, struct scope *scope,
                         const char *name, uint32_t use_offset, bool includes_definitions);
struct referent brought_into(struct resolver *resolver, struct code_file *file, struct scope *scope,
                             const char *name, uint32_t use_offset,
                             enum module_clause_kind wildcard);

/* The methods of heirs that stand in for those in `found`. */
struct declarations overrides_of(struct resolver *resolver, struct declarations found);

/* What C, C++ and assembly offer by that name to other languages. */
struct declarations c_symbols_named(struct resolver *resolver, const char *name,
                                    const struct code_file *from, bool includes_headers);

/* ---- lookup.c: what a word means, by its place */

struct referent referent_at(struct resolver *resolver, struct code_file *file,
                            struct written_word word);
struct referent clause_referent(struct resolver *resolver, struct file_clause *clause);

/* The module that a clause is about. */
struct referent clause_module(struct resolver *resolver, const struct file_clause *clause);

/* ---- uses.c: the way in */

/* Of a reference in the file that the question is about. Also for a language with no rule. */
struct meaning meaning_in_modules(struct resolver *resolver, const char *name,
                                  const struct hit *hit);

/* How many items the parentheses after `offset` hold; -1 if there are none, or the last is `...`.
 */
int items_after(struct resolver *resolver, struct code_file *file, uint32_t offset);

#endif
