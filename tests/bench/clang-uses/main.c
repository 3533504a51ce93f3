/* Prints what each name in one translation unit means to libclang, for the files under a root.
 *
 *     clang-uses ROOT COMPILER ARGUMENT...
 *
 * A record is a line of tab-separated fields. A USR is clang's name for a symbol.
 *
 *     use|def PATH LINE COLUMN NAME CLASS USR
 *
 * A name in a macro's argument is where it is written, and one in its body where it is used. */
#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct walk {
    const char *root;  /* a real path that ends in a slash */
    GHashTable *paths; /* by CXFile: from the root, or "" outside it */
};

struct place {
    const char *path;
    unsigned line, column, offset;
};

static struct place place_of(struct walk *walk, CXCursor cursor)
{
    struct place place = {.path = ""};
    CXFile file;
    clang_getFileLocation(clang_getCursorLocation(cursor), &file, &place.line, &place.column,
                          &place.offset);
    if (file && !g_hash_table_contains(walk->paths, file)) {
        CXString name = clang_getFileName(file);
        char *path = realpath(clang_getCString(name), NULL);
        g_hash_table_insert(
            walk->paths, file,
            g_strdup(path && g_str_has_prefix(path, walk->root) ? path + strlen(walk->root) : ""));
        free(path);
        clang_disposeString(name);
    }
    place.path = file ? g_hash_table_lookup(walk->paths, file) : "";
    return place;
}

static const char *class_of(CXCursor cursor)
{
    enum CXCursorKind kind = cursor.kind == CXCursor_FunctionTemplate
                                 ? clang_getTemplateCursorKind(cursor)
                                 : cursor.kind;
    switch (kind) {
    case CXCursor_FieldDecl:
        return "member";
    case CXCursor_CXXMethod:
        return "method";
    case CXCursor_FunctionDecl:
        return "function";
    case CXCursor_EnumConstantDecl:
        return "value";
    case CXCursor_VarDecl:
        return clang_getCursorLinkage(cursor) == CXLinkage_NoLinkage ? NULL : "value";
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_ClassDecl:
    case CXCursor_EnumDecl:
    case CXCursor_TypedefDecl:
    case CXCursor_TypeAliasDecl:
    case CXCursor_ClassTemplate:
        return "type";
    default:
        return NULL;
    }
}

/* What is written, for what a template makes of it. */
static CXCursor pattern_of(CXCursor cursor)
{
    for (;;) {
        CXCursor pattern = clang_getSpecializedCursorTemplate(cursor);
        if (clang_Cursor_isNull(pattern) || clang_equalCursors(pattern, cursor))
            return cursor;
        cursor = pattern;
    }
}

static void print(struct walk *walk, const char *record, CXCursor at, CXCursor symbol)
{
    struct place place = place_of(walk, at),
                 first = place_of(walk, clang_getCanonicalCursor(symbol));
    if (!*place.path || !*first.path || !class_of(symbol))
        return;
    CXString name = clang_getCursorSpelling(symbol), usr = clang_getCursorUSR(symbol);
    printf("%s\t%s\t%u\t%u\t%s\t%s\t%s\n", record, place.path, place.line, place.column,
           clang_getCString(name), class_of(symbol), clang_getCString(usr));
    clang_disposeString(name);
    clang_disposeString(usr);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData walk)
{
    if (parent.kind == CXCursor_TranslationUnit && !*place_of(walk, cursor).path)
        return CXChildVisit_Continue;
    if (clang_isDeclaration(cursor.kind) && clang_isCursorDefinition(cursor)) {
        print(walk, "def", cursor, cursor);
    } else if (clang_isReference(cursor.kind) || cursor.kind == CXCursor_DeclRefExpr ||
               cursor.kind == CXCursor_MemberRefExpr) {
        CXCursor symbol = clang_getCursorReferenced(cursor);
        CXCursor definition = clang_getCursorDefinition(pattern_of(symbol));
        if (cursor.kind != CXCursor_CXXBaseSpecifier)
            print(walk, "use", cursor, pattern_of(symbol));
        /* The walk does not reach the members of a template's instances. */
        if (symbol.kind != CXCursor_FunctionDecl && !clang_Cursor_isNull(definition))
            print(walk, "def", definition, pattern_of(symbol));
    }
    return CXChildVisit_Recurse;
}

static bool has_errors(CXTranslationUnit unit)
{
    bool found = false;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        found |= clang_getDiagnosticSeverity(diagnostic) == CXDiagnostic_Fatal;
        clang_disposeDiagnostic(diagnostic);
    }
    return found;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        g_printerr("usage: clang-uses ROOT COMPILER ARGUMENT...\n");
        return 2;
    }
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = NULL;
    struct walk walk = {argv[1], g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    bool ok = clang_parseTranslationUnit2FullArgv(index, NULL, (const char *const *)argv + 2,
                                                  argc - 2, NULL, 0, 0, &unit) == CXError_Success &&
              !has_errors(unit);
    if (ok)
        clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, &walk);
    g_hash_table_destroy(walk.paths);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return ok && fflush(stdout) == 0 ? 0 : 2;
}
