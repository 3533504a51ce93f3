#include "cli/compat/drop_in.h"
#include "cli/compat/global_search.h"
#include "cmdline/command.h"

static enum global_status print_place(const struct global_options *options,
                                      const struct tagged_tree *project)
{
    g_autofree char *folder =
        g_canonicalize_filename(options->prints_root ? project->root : project->folder, "/");
    g_autofree char *line = g_strconcat(folder, "\n", NULL);
    return global_print(line);
}

/* Opens no index: the run that is making it must be able to take a save. */
static enum global_status update(const struct global_options *options,
                                 const struct tag_place *place)
{
    /* Without $GTAGSROOT, the list ends before it. */
    const char *whole[] = {"--quiet", "--wait", "--db", place->index_path, place->root, NULL};
    if (options->saved_file ? !indexing_update_path(place->index_path, options->saved_file)
                            : !indexing_run(whole + !!options->is_verbose))
        return GLOBAL_FAILED;
    g_autoptr(GError) error = NULL;
    if (place->folder && tag_files_exist(place->folder) &&
        !tag_files_write(place->folder, place->index_path, &error))
        return global_report("global", error);
    return GLOBAL_DONE;
}

static enum global_status carry_out(int argc, char **argv)
{
    struct global_options options;
    enum global_status status = global_options_parse(&options, argc, argv);
    if (status)
        return status;
    if (options.wants_help || options.wants_version)
        return options.wants_help ? global_print(global_help) : global_print_version("global");

    g_autoptr(GError) error = NULL;
    struct tag_place place = {0};
    struct tagged_tree project = {0};
    bool updates = options.action == ACTION_UPDATE;
    if (!tag_files_locate(&place, &error) ||
        (!updates && !tagged_tree_open(&project, &place, &error)))
        status = global_report("global", error);
    else if (updates)
        status = update(&options, &place);
    else if (options.action == ACTION_PRINT)
        status = print_place(&options, &project);
    else
        status = global_search(&options, &project);
    tagged_tree_close(&project);
    tag_place_clear(&place);
    return status;
}

static int run(int argc, char **argv)
{
    return (int)carry_out(argc, argv);
}

const struct command global_command = {
    .name = "global",
    .operand = "ARGS",
    .summary = "stand in for GNU Global's global",
    .drop_in = run,
};
