/* The vocabulary that every layer shares. The numbers are stored: add at the end only. */
#ifndef SEXTANT_FACTS_FACTS_H
#define SEXTANT_FACTS_FACTS_H

#include "facts/language.h"

#include <stdbool.h>
#include <stdint.h>

/* A byte offset or an index that is absent. */
#define NONE UINT32_MAX

/* The member of a set of roles or kinds. */
#define BIT(value) (UINT64_C(1) << (value))

enum role { ROLE_REF, ROLE_DEF, ROLE_DECL, ROLE_COUNT };

enum kind {
    KIND_UNKNOWN,
    KIND_FUNCTION,
    KIND_MACRO,
    KIND_CLASS,
    KIND_STRUCT,
    KIND_UNION,
    KIND_ENUM,
    KIND_ENUMERATOR,
    KIND_TYPEDEF,
    KIND_NAMESPACE,
    KIND_CONCEPT,
    KIND_VARIABLE,
    KIND_MEMBER,
    KIND_ARGUMENT,
    KIND_LOCAL,
    KIND_LABEL,
    KIND_INTERFACE,
    KIND_TRAIT,
    KIND_OPTION,     /* of Kconfig or CMake */
    KIND_TARGET,     /* of Make or CMake */
    KIND_NODE,       /* a label in a device tree */
    KIND_COMPATIBLE, /* a string that ties such a node to its driver */
    KIND_RULE,       /* of a grammar; its region is a function's, since it holds code */
    KIND_MODULE,     /* of C++ */
    KIND_COUNT
};

/* What only its own function can refer to. */
#define LOCAL_KINDS ((unsigned)(BIT(KIND_ARGUMENT) | BIT(KIND_LOCAL) | BIT(KIND_LABEL)))

enum access { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_CALL = 4, ACCESS_ADDRESS = 8 };
enum { ACCESS_COUNT = 4 };

/* What an expression does with a value. */
enum flow_step { FLOW_CALLED, FLOW_STORED, FLOW_PASSED, FLOW_RETURNED, FLOW_UNKNOWN };

/* Stretches of a file that are not code. */
enum span_kind { SPAN_COMMENT, SPAN_STRING, SPAN_INCLUDE /* with its quotes or angles */ };

struct span {
    uint32_t start, end;
    enum span_kind kind;
};

/* How one file uses one word. */
enum word_flag {
    WORD_NAME = 1,             /* it has an occurrence */
    WORD_DEF = 2,              /* some occurrence defines it */
    WORD_GLOBAL_DEF = 4,       /* ... and not as an argument, local or label */
    WORD_DECL = 8,             /* some occurrence declares it */
    WORD_IN_COMMENT = 16,      /* in a comment */
    WORD_IN_STRING = 32,       /* in a string, an #include or an #error */
    WORD_IN_TEXT = 64,         /* as a keyword, or in a file that is not code */
    WORD_FEEDS_MACRO = 128,    /* it is a macro's whole argument, or in a macro's body */
    WORD_USED = 256,           /* some occurrence is not a WORD_GLOBAL_DEF */
    WORD_NON_MEMBER_DEF = 512, /* some WORD_GLOBAL_DEF is not of a data member */
};

/* A file that has `lock` as a designator, or as a member in a macro's body, also has the term
 * ".lock", with WORD_FEEDS_MACRO alone. Such a use may belong to a struct that the file never
 * names. */
#define MEMBER_TERM_PREFIX "."

/* Likewise, a file that includes a source file, such as lib/sort.c, has the term "#sort.c". */
#define INCLUDED_SOURCE_PREFIX "#"

/* The names are static. kind_name gives NULL for KIND_UNKNOWN. */
const char *role_name(enum role role);
const char *kind_name(enum kind kind);
const char *access_name(enum access access); /* of a single flag */

/* KIND_UNKNOWN, and 0, for a name that is neither. */
enum kind kind_from_name(const char *name);
unsigned access_from_name(const char *name);

#endif
