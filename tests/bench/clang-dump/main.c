/* Prints what libclang knows of one translation unit, for the files under a root.
 *
 *     clang-dump ROOT COMPILER ARGUMENT... <FILES-ALREADY-LEXED
 *
 * A record is a line of tab-separated fields. Places are byte offsets; a place in a macro's
 * argument is where it is written, and one in a macro's body is where the macro is used.
 *
 *     file     FILE PATH                 numbers a file; the path is relative to ROOT
 *     entered  FILE                      once for each time that it is included
 *     skipped  FILE BEGIN END            by the preprocessor, once for each time
 *     token    FILE BEGIN END KIND       a CXTokenKind
 *     macro    FILE BEGIN END            a use, with its arguments
 *     opaque   FILE BEGIN END            a declaration whose inside libclang hides
 *     name     FILE AT BEGIN END USE ORIGIN ROLE KIND
 *     error    MESSAGE
 *
 * A `name` is declared at AT by the text from BEGIN to END. Its ORIGIN is `text`, or the
 * `argument` or `body` of a macro; USE is then the outermost macro's place. */
#include "classify.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct dump {
    CXTranslationUnit unit;
    const char *root;    /* a real path that ends in a slash */
    GHashTable *lexed;   /* paths whose tokens are not wanted */
    GHashTable *numbers; /* CXFile to its number, which is 0 outside the root */
    CXCursorSet locals;  /* already reached through a reference */
};

struct place {
    CXFile file;
    unsigned offset;
};

static struct place place_of(CXSourceLocation location)
{
    struct place place;

    clang_getFileLocation(location, &place.file, NULL, NULL, &place.offset);
    return place;
}

static void print_tokens(const struct dump *dump, CXFile file, unsigned number)
{
    size_t size = 0;
    CXToken *tokens;
    unsigned count;

    clang_getFileContents(dump->unit, file, &size);
    clang_tokenize(dump->unit,
                   clang_getRange(clang_getLocationForOffset(dump->unit, file, 0),
                                  clang_getLocationForOffset(dump->unit, file, (unsigned)size)),
                   &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        CXSourceRange extent = clang_getTokenExtent(dump->unit, tokens[i]);
        printf("token\t%u\t%u\t%u\t%d\n", number, place_of(clang_getRangeStart(extent)).offset,
               place_of(clang_getRangeEnd(extent)).offset, (int)clang_getTokenKind(tokens[i]));
    }
    clang_disposeTokens(dump->unit, tokens, count);
}

/* Announces a file when first met. Returns 0 for one outside the root. */
static unsigned file_number(struct dump *dump, CXFile file)
{
    if (!file)
        return 0;
    unsigned *number = g_hash_table_lookup(dump->numbers, file);
    if (number)
        return *number;
    number = g_new0(unsigned, 1);
    g_hash_table_insert(dump->numbers, file, number);

    CXString name = clang_getFileName(file);
    char *path = realpath(clang_getCString(name), NULL);
    if (path && g_str_has_prefix(path, dump->root)) {
        const char *relative = path + strlen(dump->root);
        *number = g_hash_table_size(dump->numbers);
        printf("file\t%u\t%s\n", *number, relative);
        if (g_hash_table_add(dump->lexed, g_strdup(relative)))
            print_tokens(dump, file, *number);
    }
    free(path);
    clang_disposeString(name);
    return *number;
}

static void print_range(struct dump *dump, const char *record, CXSourceRange range)
{
    struct place begin = place_of(clang_getRangeStart(range));
    struct place end = place_of(clang_getRangeEnd(range));
    unsigned number = file_number(dump, begin.file);

    if (number && begin.file == end.file)
        printf("%s\t%u\t%u\t%u\n", record, number, begin.offset, end.offset);
}

/* Clang spells some nameless things too: `[a, b]`, `<deduction guide for A>`, `x:auto`. */
static bool has_name(CXCursor cursor)
{
    CXString spelling = clang_getCursorSpelling(cursor);
    const char *text = clang_getCString(spelling);
    bool named = text && *text && !strchr("[<(", *text) && !g_str_has_suffix(text, ":auto") &&
                 !g_str_has_prefix(text, "auto:") && !clang_Cursor_isAnonymous(cursor);

    clang_disposeString(spelling);
    return named;
}

static enum CXChildVisitResult keep_last(CXCursor cursor, CXCursor parent, CXClientData last)
{
    (void)parent;
    *(CXCursor *)last = cursor;
    return CXChildVisit_Continue;
}

/* A function that is a template only by its `auto` parameters has no extent of its own. */
static CXSourceRange extent_of(CXCursor cursor)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXCursor body = cursor;

    if (cursor.kind != CXCursor_FunctionTemplate || place_of(clang_getRangeStart(extent)).file)
        return extent;
    clang_visitChildren(cursor, keep_last, &body);
    return clang_getRange(clang_getCursorLocation(cursor),
                          clang_getRangeEnd(clang_getCursorExtent(body)));
}

static void print_name(struct dump *dump, CXCursor cursor, CXCursor parent)
{
    CXSourceLocation location = clang_getCursorLocation(cursor);
    struct place at = place_of(location);
    unsigned number = file_number(dump, at.file);
    struct meaning meaning = classify(cursor, parent);

    if (!number || !meaning.kind || !has_name(cursor))
        return;

    struct place spelled;
    struct place use;
    clang_getSpellingLocation(location, &spelled.file, NULL, NULL, &spelled.offset);
    clang_getExpansionLocation(location, &use.file, NULL, NULL, &use.offset);
    const char *origin = use.offset == at.offset ? "text" : "argument";
    if (spelled.file != at.file || spelled.offset != at.offset)
        origin = "body";

    CXSourceRange extent = extent_of(cursor);
    struct place begin = place_of(clang_getRangeStart(extent));
    struct place end = place_of(clang_getRangeEnd(extent));
    printf("name\t%u\t%u\t%u\t%u\t%u\t%s\t%s\t%s\n", number, at.offset,
           begin.file == at.file ? begin.offset : at.offset,
           end.file == at.file ? end.offset : at.offset, use.offset, origin,
           meaning.defines ? "def" : "decl", meaning.kind);
    if (meaning.opaque)
        print_range(dump, "opaque", extent);
}

/* The walk passes over some declarations, such as a lambda's initialised captures and template
 * parameters, so those are found from their uses. */
static void print_local_target(struct dump *dump, CXCursor reference)
{
    CXCursor target = clang_getCursorReferenced(reference);

    if (clang_isDeclaration(target.kind) && classify_is_local(target) &&
        clang_CXCursorSet_insert(dump->locals, target))
        print_name(dump, target, clang_getNullCursor());
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data)
{
    struct dump *dump = data;

    if (parent.kind == CXCursor_TranslationUnit &&
        !file_number(dump, place_of(clang_getCursorLocation(cursor)).file))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_MacroExpansion)
        print_range(dump, "macro", clang_getCursorExtent(cursor));
    else if (clang_isReference(cursor.kind) || cursor.kind == CXCursor_DeclRefExpr)
        print_local_target(dump, cursor);
    else if (!clang_isExpression(cursor.kind))
        print_name(dump, cursor, parent);
    return CXChildVisit_Recurse;
}

static void visit_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    unsigned number = file_number(data, file);

    (void)stack;
    (void)depth;
    if (number)
        printf("entered\t%u\n", number);
}

static void print_skipped(struct dump *dump)
{
    CXSourceRangeList *list = clang_getAllSkippedRanges(dump->unit);

    for (unsigned i = 0; i < list->count; i++)
        print_range(dump, "skipped", list->ranges[i]);
    clang_disposeSourceRangeList(list);
}

/* An error with no place is about a flag that only gcc knows, and harms nothing. */
static void print_errors(const struct dump *dump)
{
    for (unsigned i = 0; i < clang_getNumDiagnostics(dump->unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(dump->unit, i);
        enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);

        if (severity == CXDiagnostic_Fatal ||
            (severity == CXDiagnostic_Error &&
             place_of(clang_getDiagnosticLocation(diagnostic)).file)) {
            CXString text = clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation);
            printf("error\t%s\n", clang_getCString(text));
            clang_disposeString(text);
        }
        clang_disposeDiagnostic(diagnostic);
    }
}

static GHashTable *read_lines(FILE *stream)
{
    GHashTable *lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char *line = NULL;
    size_t capacity = 0;

    while (getline(&line, &capacity, stream) > 0)
        g_hash_table_add(lines, g_strndup(line, strcspn(line, "\n")));
    free(line);
    return lines;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        g_printerr("usage: clang-dump ROOT COMPILER ARGUMENT... <FILES-ALREADY-LEXED\n");
        return 2;
    }

    struct dump dump = {.root = argv[1]};
    CXIndex index = clang_createIndex(0, 0);
    if (clang_parseTranslationUnit2FullArgv(index, NULL, (const char *const *)argv + 2, argc - 2,
                                            NULL, 0, CXTranslationUnit_DetailedPreprocessingRecord,
                                            &dump.unit) != CXError_Success) {
        g_printerr("libclang cannot parse with these arguments\n");
        clang_disposeIndex(index);
        return 2;
    }
    dump.lexed = read_lines(stdin);
    dump.numbers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    dump.locals = clang_createCXCursorSet();

    print_errors(&dump);
    clang_getInclusions(dump.unit, visit_inclusion, &dump);
    print_skipped(&dump);
    clang_visitChildren(clang_getTranslationUnitCursor(dump.unit), visit, &dump);

    clang_disposeCXCursorSet(dump.locals);
    g_hash_table_destroy(dump.numbers);
    g_hash_table_destroy(dump.lexed);
    clang_disposeTranslationUnit(dump.unit);
    clang_disposeIndex(index);
    return fflush(stdout) == 0 ? 0 : 2;
}
