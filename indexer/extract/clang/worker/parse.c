#include "extract/clang/worker/parse.h"

#include "extract/clang/predefined.h"
#include "util/bytes.h"
#include "util/path.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* They last as long as the process. */
static VECTOR(struct CXUnsavedFile) unsaved_files;
static bool has_converted_texts;

static void read_converted_texts(void)
{
    static GMappedFile *input;
    if (!(input = g_mapped_file_new_from_fd(STDIN_FILENO, FALSE, NULL)))
        return;
    struct reader reader = reader_of(
        (struct slice){g_mapped_file_get_contents(input), g_mapped_file_get_length(input)});
    while (reader.left) {
        struct slice path = get_slice(&reader);
        struct slice text = get_slice(&reader);
        *vector_push(&unsaved_files) =
            (struct CXUnsavedFile){slice_dup(path), text.data, text.length};
        has_converted_texts = true;
    }
}

/* clang_indexSourceFile frees its copies of unsaved files as it returns; this unit owns them. */
static CXTranslationUnit parse_keeping_texts(CXIndex index, const char *source, char **flags)
{
    guint count = g_strv_length(flags);
    g_autofree const char **quiet = g_new(const char *, count + 1);
    quiet[0] = "-w";
    memcpy(quiet + 1, flags, count * sizeof *flags);
    return clang_parseTranslationUnit(index, source, quiet, (int)count + 1, unsaved_files.items,
                                      (unsigned)unsaved_files.count,
                                      CXTranslationUnit_DetailedPreprocessingRecord);
}

/* With a session of its own, the option skips just the bodies of functions in system headers. */
static CXTranslationUnit parse(CXIndex index, const char *source, char **flags, bool skips_bodies)
{
    if (has_converted_texts)
        return parse_keeping_texts(index, source, flags);
    CXIndexAction session = clang_IndexAction_create(index);
    CXTranslationUnit parsed = NULL;
    int failure = clang_indexSourceFile(
        session, NULL, &(IndexerCallbacks){0}, sizeof(IndexerCallbacks),
        CXIndexOpt_SuppressWarnings | (skips_bodies ? CXIndexOpt_SkipParsedBodiesInSession : 0),
        source, (const char *const *)flags, (int)g_strv_length(flags), unsaved_files.items,
        (unsigned)unsaved_files.count, &parsed, CXTranslationUnit_DetailedPreprocessingRecord);
    clang_IndexAction_dispose(session);
    return failure ? NULL : parsed;
}

/* The flags that libclang may refuse. Whether it takes one can depend on those before it here. */
static const char *const doubtful[] = {"--target=", "-std=", "-march=", "-mcpu=", "-m",
                                       "-f",        "-O",    "-E",      "--gcc-", "-stdlib="};

static size_t doubt_about(const char *flag)
{
    size_t rank = 0;
    while (rank < G_N_ELEMENTS(doubtful) && !g_str_has_prefix(flag, doubtful[rank]))
        rank++;
    return rank;
}

static void copy_chosen(char **flags, const bool *is_chosen, char **copy)
{
    for (size_t i = 0; flags[i]; i++)
        if (is_chosen[i])
            *copy++ = flags[i];
    *copy = NULL;
}

/* Tries them on an empty source. */
static bool accepts(CXIndex index, char **flags, const bool *is_chosen)
{
    g_autofree char **chosen = g_new(char *, g_strv_length(flags) + 2);
    chosen[0] = "-xc";
    for (char **flag = flags; *flag; flag++)
        if (g_str_has_prefix(*flag, "-std=") && strstr(*flag, "++"))
            chosen[0] = "-xc++";
    copy_chosen(flags, is_chosen, chosen + 1);
    CXTranslationUnit parsed = clang_parseTranslationUnit(
        index, "/dev/null", (const char *const *)chosen, (int)g_strv_length(chosen), NULL, 0, 0);
    clang_disposeTranslationUnit(parsed);
    return parsed != NULL;
}

/* A processor, standard or target that libclang does not know makes it fail without a message, or
 * crash if it has unsaved files. So the doubtful flags are tried first: all, and then one by one.
 */
static void drop_refused_flags(CXIndex index, char **flags)
{
    guint count = g_strv_length(flags);
    g_autofree bool *is_chosen = g_new0(bool, count + 1);
    for (guint i = 0; i < count; i++)
        is_chosen[i] = doubt_about(flags[i]) < G_N_ELEMENTS(doubtful);
    if (accepts(index, flags, is_chosen))
        return;
    memset(is_chosen, 0, count * sizeof *is_chosen);
    for (size_t rank = 0; rank < G_N_ELEMENTS(doubtful); rank++) {
        for (guint i = 0; i < count; i++) {
            if (doubt_about(flags[i]) != rank)
                continue;
            is_chosen[i] = true;
            is_chosen[i] = accepts(index, flags, is_chosen);
        }
    }
    for (guint i = 0; i < count; i++)
        is_chosen[i] |= doubt_about(flags[i]) == G_N_ELEMENTS(doubtful);
    copy_chosen(flags, is_chosen, flags);
}

static bool is_under(const char *root, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) && path_inside(root, real);
}

/* Saves a second parse in the usual cases: a vendored library, and CMake's precompiled header,
 * which declares itself and all that it includes to be system headers. */
static bool expects_system_headers(const char *root, char **flags)
{
    for (; *flags && flags[1]; flags++)
        if (g_str_has_prefix(path_name(flags[1]), "cmake_pch.") ||
            (strcmp(*flags, "-isystem") == 0 && is_under(root, flags[1])))
            return true;
    return false;
}

struct header_search {
    CXTranslationUnit parsed;
    const char *root;
    bool is_found;
};

/* Asks at the file's end, since a pragma may make it a system header at any line. */
static void note_system_header(CXFile file, CXSourceLocation *stack G_GNUC_UNUSED,
                               unsigned depth G_GNUC_UNUSED, CXClientData data)
{
    struct header_search *search = data;
    CXString name = clang_getFileName(file);
    size_t size = 0;
    if (!search->is_found && is_under(search->root, clang_getCString(name)) &&
        clang_getFileContents(search->parsed, file, &size))
        search->is_found = clang_Location_isInSystemHeader(
            clang_getLocationForOffset(search->parsed, file, (unsigned)size));
    clang_disposeString(name);
}

CXTranslationUnit parse_unit(CXIndex index, const char *root, const char *source, char **flags)
{
    read_converted_texts();
    for (const struct virtual_header *header = predefined_headers; header->path; header++)
        *vector_push(&unsaved_files) =
            (struct CXUnsavedFile){header->path, header->text, strlen(header->text)};
    drop_refused_flags(index, flags);
    bool skips_bodies = !has_converted_texts && !expects_system_headers(root, flags);
    CXTranslationUnit parsed = parse(index, source, flags, skips_bodies);
    struct header_search search = {parsed, root, false};
    if (parsed && skips_bodies)
        clang_getInclusions(parsed, note_system_header, &search);
    /* The first unit is not disposed of: libclang would free its unsaved files a second time. */
    return search.is_found ? parse(index, source, flags, false) : parsed;
}
