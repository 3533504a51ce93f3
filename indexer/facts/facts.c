#include "facts/facts.h"

#include <string.h>

static const char *const kind_names[KIND_COUNT] = {
    [KIND_FUNCTION] = "function",     [KIND_MACRO] = "macro",
    [KIND_CLASS] = "class",           [KIND_STRUCT] = "struct",
    [KIND_UNION] = "union",           [KIND_ENUM] = "enum",
    [KIND_ENUMERATOR] = "enumerator", [KIND_TYPEDEF] = "typedef",
    [KIND_NAMESPACE] = "namespace",   [KIND_CONCEPT] = "concept",
    [KIND_VARIABLE] = "variable",     [KIND_MEMBER] = "member",
    [KIND_ARGUMENT] = "argument",     [KIND_LOCAL] = "local",
    [KIND_LABEL] = "label",           [KIND_INTERFACE] = "interface",
    [KIND_TRAIT] = "trait",           [KIND_OPTION] = "option",
    [KIND_TARGET] = "target",         [KIND_NODE] = "node",
    [KIND_COMPATIBLE] = "compatible", [KIND_RULE] = "rule",
    [KIND_MODULE] = "module",
};

static const char *const access_names[ACCESS_COUNT] = {"read", "write", "call", "address"};

const char *role_name(enum role role)
{
    static const char *const names[ROLE_COUNT] = {"ref", "def", "decl"};
    return names[role];
}

const char *kind_name(enum kind kind)
{
    return kind_names[kind];
}

const char *access_name(enum access access)
{
    return access_names[__builtin_ctz(access)];
}

enum kind kind_from_name(const char *name)
{
    for (enum kind kind = KIND_UNKNOWN + 1; kind < KIND_COUNT; kind++)
        if (strcmp(kind_names[kind], name) == 0)
            return kind;
    return KIND_UNKNOWN;
}

unsigned access_from_name(const char *name)
{
    for (unsigned bit = 0; bit < ACCESS_COUNT; bit++)
        if (strcmp(access_names[bit], name) == 0)
            return BIT(bit);
    return 0;
}
