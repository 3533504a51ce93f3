/* gtags-cscope, which like the real one only turns each query into a command line for global. */
#include "cli/compat/cscope.h"
#include "cli/compat/drop_in.h"
#include "cli/compat/tag_files.h"

#include <sys/wait.h>

/* `arguments` start with the name of a drop-in, and end with NULL. Appends what it prints to
 * `rows`. Gives its exit status, or -1. */
static int run_drop_in(const char *const *arguments, GString *rows, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "/proc/self/exe");
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *printed = NULL;
    int status;
    g_auto(GStrv) environment = drop_in_environment();
    if (!g_spawn_sync(NULL, argv, environment, G_SPAWN_FILE_AND_ARGV_ZERO, NULL, NULL, &printed,
                      NULL, &status, error))
        return -1;
    if (rows)
        g_string_append(rows, printed);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool cscope_global_build(GError **error)
{
    struct tag_place place = {0};
    g_autoptr(GError) absence = NULL;
    bool has_files = tag_files_locate(&place, &absence) && place.folder;
    tag_place_clear(&place);
    const char *update[] = {"global", "-u", NULL}, *create[] = {"gtags", "-i", NULL};
    return run_drop_in(has_files ? update : create, NULL, error) == 0;
}

static bool ask_global(const struct cscope_options *options, const char *question,
                       const char *pattern, GString *rows, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "global", "--result=cscope", "--encode-path= \t", question,
                            NULL);
    if (options->field == FIELD_TEXT || options->field == FIELD_CHANGE)
        g_strv_builder_add(builder, "--literal");
    if (options->ignores_case)
        g_strv_builder_add(builder, "--ignore-case");
    if (options->wants_absolute)
        g_strv_builder_add(builder, "--absolute");
    g_strv_builder_add_many(builder, "-e", pattern, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return run_drop_in((const char *const *)arguments, rows, error) >= 0;
}

static char *include_pattern(const char *name)
{
    GString *pattern = g_string_new("^[ \t]*#[ \t]*include[ \t].*[\"</]");
    for (; *name; name++)
        g_string_append_printf(pattern, g_ascii_ispunct(*name) ? "\\%c" : "%c", *name);
    return g_string_free(g_string_append(pattern, "[\">]"), FALSE);
}

bool cscope_global_find(const struct cscope_options *options, GString *rows, GError **error)
{
    const char *pattern = options->pattern;
    switch (options->field) {
    case FIELD_SYMBOL:
        return ask_global(options, "-d", pattern, rows, error) &&
               ask_global(options, "-rs", pattern, rows, error);
    case FIELD_DEFINITION:
        return ask_global(options, "-d", pattern, rows, error);
    case FIELD_CALLEES: {
        g_auto(GStrv) parts = g_strsplit(pattern, ":", 2);
        if (!parts[1])
            return fail(error, ERROR_INVALID, "query 2 takes NAME:LINE:FILE here");
        g_autofree char *place = g_strconcat("--from-here=", parts[1], NULL);
        return ask_global(options, place, parts[0], rows, error);
    }
    case FIELD_CALLERS:
        return ask_global(options, "-r", pattern, rows, error);
    case FIELD_FILE:
        return ask_global(options, "-P", pattern, rows, error);
    case FIELD_INCLUDERS: {
        g_autofree char *expression = include_pattern(pattern);
        return ask_global(options, "-g", expression, rows, error);
    }
    default:
        return ask_global(options, "-g", pattern, rows, error);
    }
}
