#include "extract/clang/worker/classify.h"

bool is_function(CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
    case CXCursor_Destructor:
    case CXCursor_ConversionFunction:
    case CXCursor_FunctionTemplate:
        return true;
    default:
        return false;
    }
}

enum kind record_kind(CXCursor cursor)
{
    enum CXCursorKind kind = cursor.kind;

    if (kind == CXCursor_ClassTemplate || kind == CXCursor_ClassTemplatePartialSpecialization)
        kind = clang_getTemplateCursorKind(cursor);
    switch (kind) {
    case CXCursor_ClassDecl:
        return KIND_CLASS;
    case CXCursor_StructDecl:
        return KIND_STRUCT;
    case CXCursor_UnionDecl:
        return KIND_UNION;
    default:
        return KIND_UNKNOWN;
    }
}

/* Compares places: equal declarations can have unequal cursors. */
static bool is_definition(CXCursor cursor)
{
    return clang_equalLocations(clang_getCursorLocation(clang_getCursorDefinition(cursor)),
                                clang_getCursorLocation(cursor));
}

/* `= default` and `= delete` define. A deleted function shows as unavailable. */
static bool function_defines(CXCursor cursor)
{
    return is_definition(cursor) || clang_CXXMethod_isDefaulted(cursor) ||
           clang_getCursorAvailability(cursor) == CXAvailability_NotAvailable;
}

/* Those of prototypes and function types only declare. A requires-expression's can be used. */
static bool parameter_defines(CXCursor cursor, CXCursor parent)
{
    CXCursor owner = clang_getCursorSemanticParent(cursor);

#if CINDEX_VERSION_MINOR >= 63
    if (parent.kind == CXCursor_RequiresExpr)
        return true;
#else
    (void)parent;
#endif
    return is_function(owner) && function_defines(owner);
}

/* Without an initialiser, a static member in its class and an `extern` variable only declare.
 * C's tentative `int x;` defines. */
static bool variable_defines(CXCursor cursor)
{
    CXCursor around = clang_getCursorLexicalParent(cursor);

    if (!clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor)))
        return true;
    if (record_kind(around) || clang_Cursor_hasVarDeclExternalStorage(cursor) == 1)
        return false;
    return around.kind != CXCursor_LinkageSpec || is_definition(cursor);
}

static enum kind variable_kind(CXCursor cursor)
{
    CXCursor owner = clang_getCursorSemanticParent(cursor);

    if (is_function(owner))
        return KIND_LOCAL;
    return record_kind(owner) ? KIND_MEMBER : KIND_VARIABLE;
}

static unsigned offset_of(CXSourceLocation location)
{
    unsigned offset;

    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

/* Structured bindings and variable templates have no cursor kind of their own. A binding is just
 * its name, and always a local. In a class, a template defines only if more follows its name. */
static struct cursor_class classify_unexposed(CXCursor cursor)
{
    CXSourceRange name = clang_Cursor_getSpellingNameRange(cursor, 0, 0);
    CXSourceRange whole = clang_getCursorExtent(cursor);

    if (offset_of(clang_getRangeStart(whole)) == offset_of(clang_getRangeStart(name)))
        return (struct cursor_class){.kind = KIND_LOCAL, .defines = true};

    bool defines = offset_of(clang_getRangeEnd(whole)) > offset_of(clang_getRangeEnd(name)) ||
                   !record_kind(clang_getCursorLexicalParent(cursor));
    return (struct cursor_class){.kind = variable_kind(cursor), .defines = defines};
}

/* The kinds that have no declaration apart from their definition. Template parameters are among
 * them, even on a prototype. */
static enum kind always_defined_kind(CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_MacroDefinition:
        return KIND_MACRO;
    case CXCursor_EnumConstantDecl:
        return KIND_ENUMERATOR;
    case CXCursor_FieldDecl:
        return KIND_MEMBER;
    case CXCursor_LabelStmt:
        return KIND_LABEL;
#if CINDEX_VERSION_MINOR >= 63
    case CXCursor_ConceptDecl:
        return KIND_CONCEPT;
#endif
    case CXCursor_NonTypeTemplateParameter:
        return KIND_ARGUMENT;
    case CXCursor_Namespace:
    case CXCursor_NamespaceAlias:
        return KIND_NAMESPACE;
    case CXCursor_TypedefDecl:
    case CXCursor_TypeAliasDecl:
    case CXCursor_TemplateTypeParameter:
    case CXCursor_TemplateTemplateParameter:
        return KIND_TYPEDEF;
    default:
        return KIND_UNKNOWN;
    }
}

struct cursor_class classify(CXCursor cursor, CXCursor parent)
{
    if (is_function(cursor))
        return (struct cursor_class){.kind = KIND_FUNCTION, .defines = function_defines(cursor)};
    if (record_kind(cursor))
        return (struct cursor_class){.kind = record_kind(cursor), .defines = is_definition(cursor)};
    switch (cursor.kind) {
    case CXCursor_EnumDecl:
        return (struct cursor_class){.kind = KIND_ENUM, .defines = is_definition(cursor)};
    case CXCursor_ParmDecl:
        return (struct cursor_class){.kind = KIND_ARGUMENT,
                                     .defines = parameter_defines(cursor, parent)};
    case CXCursor_VarDecl:
        return (struct cursor_class){.kind = variable_kind(cursor),
                                     .defines = variable_defines(cursor)};
    case CXCursor_UnexposedDecl:
        return classify_unexposed(cursor);
    default:
        return (struct cursor_class){.kind = always_defined_kind(cursor), .defines = true};
    }
}

bool classify_is_local(CXCursor cursor)
{
    return cursor.kind == CXCursor_TemplateTypeParameter ||
           cursor.kind == CXCursor_NonTypeTemplateParameter ||
           cursor.kind == CXCursor_TemplateTemplateParameter ||
           is_function(clang_getCursorSemanticParent(cursor));
}
