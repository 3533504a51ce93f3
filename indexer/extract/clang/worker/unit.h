/* One parsed translation unit, and the facts gathered from it. Private to the worker. */
#ifndef SEXTANT_EXTRACT_CLANG_WORKER_UNIT_H
#define SEXTANT_EXTRACT_CLANG_WORKER_UNIT_H

#include "facts/entity_table.h"

#include <clang-c/Index.h>

struct clang_entity {
    CXCursor cursor;      /* canonical */
    struct entity stored; /* with no uses or details; its strings end in NUL */
    bool is_dependent;    /* a template, or inside one */
    bool is_transparent;  /* its members are named without it */
    bool is_declared;     /* the walk has met a declaration */
};

struct fact {
    const struct clang_entity *entity;
    struct entity_use use;
    uint32_t details_start, details_end; /* in the unit's `details` */
};

struct unit_file {
    char *path; /* as extract/clang/report.h gives it */
    bool is_inside;
    struct slice text;
    VECTOR(struct fact) facts;
};

struct unit {
    CXTranslationUnit parsed;
    const char *root;
    GHashTable *files;    /* CXFile to struct unit_file */
    GHashTable *entities; /* CXCursor to struct clang_entity; several may lead to one */
    GStringChunk *strings;
    byte_vector details;
    GHashTable *absent; /* the paths where a header was looked for in vain */
    char **flags;       /* ends with NULL */
};

/* Where a token is written: for one from a macro's body, where the macro is used. */
struct file_position {
    struct unit_file *file; /* NULL for what is built in */
    uint32_t offset;
};

/* Borrows its arguments. Like the syntax tree, a unit is never freed: the process ends with it. */
void unit_init(struct unit *unit, CXTranslationUnit parsed, const char *root, char **flags);

struct unit_file *unit_file_of(struct unit *unit, CXFile handle);
struct file_position unit_place(struct unit *unit, CXSourceLocation location);

/* Takes over `string`; the copy lasts as long as the unit. */
const char *unit_keep(struct unit *unit, CXString string);

/* Notes the places where the header `name` would be found from `includer`, if it were there. */
void unit_note_sought(struct unit *unit, const struct unit_file *includer, const char *name);

/* Appends the files, as extract/clang/report.h describes. */
void unit_report(struct unit *unit, byte_vector *report);

#endif
