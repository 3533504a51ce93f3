/* Tokens of the C family. Kinds are only as fine as the parser's decisions need. */
#ifndef SEXTANT_EXTRACT_SCAN_TOKEN_H
#define SEXTANT_EXTRACT_SCAN_TOKEN_H

#include "util/vector.h"

#include <stdbool.h>
#include <stdint.h>

enum token_kind {
    TOKEN_END, /* before the first token, after the last, and between macro bodies */
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,

    TOKEN_OPEN_PAREN,
    TOKEN_OPEN_BRACKET,
    TOKEN_OPEN_BRACE,
    TOKEN_CLOSE_PAREN,
    TOKEN_CLOSE_BRACKET,
    TOKEN_CLOSE_BRACE,

    TOKEN_SEMICOLON,
    TOKEN_COMMA,
    TOKEN_COLON,
    TOKEN_SCOPE, /* :: */
    TOKEN_DOT,
    TOKEN_ARROW,
    TOKEN_ELLIPSIS,
    TOKEN_ASSIGN,
    TOKEN_UPDATE, /* += and its like */
    TOKEN_STEP,   /* ++ -- */
    TOKEN_STAR,
    TOKEN_AMPERSAND,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_LESS,
    TOKEN_GREATER, /* >> is two of these */
    TOKEN_TILDE,
    TOKEN_QUESTION,
    TOKEN_SIGN, /* + - */
    TOKEN_NOT,
    TOKEN_HASH,     /* # ## */
    TOKEN_OPERATOR, /* any other */

    /* Keywords that can start a declaration. */
    TOKEN_TYPE,
    TOKEN_QUALIFIER, /* const */
    TOKEN_SPECIFIER, /* register, virtual */
    TOKEN_STATIC,
    TOKEN_INLINE, /* and constexpr, which implies it */
    TOKEN_EXTERN,
    TOKEN_TYPEDEF,
    TOKEN_FRIEND,
    TOKEN_STRUCT,
    TOKEN_CLASS,
    TOKEN_UNION,
    TOKEN_ENUM,
    TOKEN_TYPEOF,
    TOKEN_TYPENAME,

    TOKEN_ATTRIBUTE,
    TOKEN_ASM,
    TOKEN_TEMPLATE,
    TOKEN_NAMESPACE,
    TOKEN_USING,
    TOKEN_CONCEPT,
    TOKEN_REQUIRES,
    TOKEN_ACCESS, /* public */
    TOKEN_OPERATOR_KEYWORD,
    TOKEN_NOEXCEPT,
    TOKEN_THROW,
    TOKEN_NEW,
    TOKEN_DELETE,
    TOKEN_VALUE,  /* this, true */
    TOKEN_SIZEOF, /* and others whose operand may be a type */
    TOKEN_CAST,

    /* Keywords that start a statement. */
    TOKEN_IF,
    TOKEN_ELSE,
    TOKEN_FOR,
    TOKEN_WHILE,
    TOKEN_SWITCH,
    TOKEN_DO,
    TOKEN_CASE,
    TOKEN_DEFAULT,
    TOKEN_GOTO,
    TOKEN_RETURN, /* and break, continue */
    TOKEN_TRY,
    TOKEN_CATCH,
    TOKEN_OBJC, /* @interface, @property, @end */
};

enum token_flag {
    TOKEN_STARTS_LINE = 1,
    TOKEN_AFTER_GAP = 2,       /* a line without code precedes it */
    TOKEN_HOLDS_STATEMENT = 4, /* an opening bracket with a statement directly inside */
    TOKEN_SETTLED = 8,         /* an earlier pass over the file has decided its facts */
    TOKEN_OPERATOR_NAME = 16,  /* operator+ */
    TOKEN_TYPELESS_NAME = 32,  /* ~Foo, operator bool: declared with no type before it */
};

struct token {
    uint32_t offset;
    /* A name's occurrence, or a keyword's word. For a bracket, once paired, its partner. */
    uint32_t link;
    uint16_t length; /* saturates */
    uint8_t kind;
    uint8_t flags;
};

typedef VECTOR(struct token) token_vector;

static inline bool token_opens(enum token_kind kind)
{
    return kind >= TOKEN_OPEN_PAREN && kind <= TOKEN_OPEN_BRACE;
}

static inline bool token_closes(enum token_kind kind)
{
    return kind >= TOKEN_CLOSE_PAREN && kind <= TOKEN_CLOSE_BRACE;
}

static inline bool token_is_keyword(enum token_kind kind)
{
    return kind >= TOKEN_TYPE;
}

static inline bool token_starts_declaration(enum token_kind kind)
{
    return kind >= TOKEN_TYPE && kind <= TOKEN_TYPENAME;
}

static inline bool token_starts_statement(enum token_kind kind)
{
    return kind >= TOKEN_IF;
}

static inline bool token_is_tag(enum token_kind kind)
{
    return kind >= TOKEN_STRUCT && kind <= TOKEN_ENUM;
}

/* One that makes a pointer or a reference of a type. */
static inline bool token_is_pointer(enum token_kind kind)
{
    return kind == TOKEN_STAR || kind == TOKEN_AMPERSAND || kind == TOKEN_AND;
}

static inline bool token_selects_member(enum token_kind kind)
{
    return kind == TOKEN_DOT || kind == TOKEN_ARROW;
}

#endif
