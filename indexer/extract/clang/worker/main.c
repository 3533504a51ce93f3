/* The program `sextant-clang`, the only one that links libclang. It parses one unit and ends, so
 * that no unit's facts depend on another's, and a crash costs no more. See extract/clang/report.h.
 */
#include "extract/clang/report.h"
#include "extract/clang/worker/opened.h"
#include "extract/clang/worker/parse.h"
#include "extract/clang/worker/unknown.h"
#include "extract/clang/worker/walk.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* An error with no place is about a flag that only gcc knows, and harms nothing. */
static char *first_error(struct unit *unit)
{
    char *message = NULL;
    for (unsigned i = 0; !message && i < clang_getNumDiagnostics(unit->parsed); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->parsed, i);
        enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
        CXFile file;
        unsigned line;
        clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, NULL, NULL);
        const char *text = unit_keep(unit, clang_getDiagnosticSpelling(diagnostic));
        if (file && severity >= CXDiagnostic_Error)
            message = g_strdup_printf("%s:%u: %s", unit_file_of(unit, file)->path, line, text);
        else if (severity == CXDiagnostic_Fatal)
            message = g_strdup(text);
        clang_disposeDiagnostic(diagnostic);
    }
    return message ? message : g_strdup("");
}

static bool write_report(CXTranslationUnit parsed, const char *root, char **flags,
                         const GRegex *unknown)
{
    struct unit unit;
    byte_vector report = {0};
    unit_init(&unit, parsed, root, flags);
    g_autofree char *error = first_error(&unit);
    opened_report(&report);
    put_slice(&report, slice_of(error));
    walk_unit(&unit);
    if (unknown)
        unknown_drop_facts(&unit, unknown);
    unit_report(&unit, &report);
    bool ok = fwrite(report.items, 1, report.count, stdout) == report.count && fflush(stdout) == 0;
    vector_release(&report);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        CXString version = clang_getClangVersion();
        puts(clang_getCString(version));
        clang_disposeString(version);
        return 0;
    }
    if (argc < 3) {
        g_printerr("usage: sextant-clang ROOT SOURCE FLAG...; 'sextant index' runs it\n");
        return EXIT_UNPARSED;
    }
    /* End with the parent, and leave no core file in the user's tree. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* It may have died already, while libclang was being loaded. Then nobody reads the pipe. */
    if (poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, 0) > 0)
        return EXIT_UNPARSED;

    /* A crash that libclang recovers from would look like flags that it refuses. */
    g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", TRUE);
    CXIndex index = clang_createIndex(0, 0);
    char **flags = argv + 3;
    GRegex *unknown = unknown_take_flags(flags);
    CXTranslationUnit parsed = parse_unit(index, argv[1], argv[2], flags);
    /* Freeing the syntax tree would take a twentieth of the time. */
    _exit(parsed && write_report(parsed, argv[1], flags, unknown) ? 0 : EXIT_UNPARSED);
}
