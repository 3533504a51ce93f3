/* How each language finds the module that an import names. A language states it in its
 * language.conf, and resolve/modules/ applies it. */
#ifndef SEXTANT_FACTS_IMPORT_RULE_H
#define SEXTANT_FACTS_IMPORT_RULE_H

#include "facts/language.h"

enum import_style {
    IMPORT_BY_NOTHING,
    IMPORT_BY_DOTS,    /* `a.b` is the file a/b below some root: Python, Lua */
    IMPORT_BY_PATH,    /* "./a/b" is beside the file, and "a/b" in a package: JavaScript */
    IMPORT_BY_PACKAGE, /* `a.b` is the files that say that they are in it: Java */
    IMPORT_BY_FOLDER,  /* "host/a/b" is the files of a folder: Go */
    IMPORT_BY_CRATE,   /* `a::b` goes down a tree of `mod` items: Rust */
};

struct import_rule {
    enum import_style style;
    const char
        *modules; /* the files of the module at the path %, best first, with blanks between */
    const char *selectors; /* what may stand between an owner and its member, longest first */
    bool has_globals;      /* a file may use another's names with no import */
    enum language family;  /* languages that import each other share it, and with it the rule */
};

/* Static. A language that states none is a family of its own. */
const struct import_rule *import_rule_of(enum language language);

#endif
