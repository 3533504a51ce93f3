/* A tags file. sort(1) orders the lines, since it does so in bounded memory. */
#include "cli/compat/tag_lines.h"
#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "cmdline/command.h"
#include "snapshot/sweep.h"
#include "util/replacement.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PSEUDO_TAG "!_TAG_"

static const char heading[] = PSEUDO_TAG
    "FILE_FORMAT\t2\t//\n" PSEUDO_TAG "FILE_SORTED\t1\t//\n" PSEUDO_TAG
    "PROGRAM_NAME\tSextant\t//\n" PSEUDO_TAG "PROGRAM_VERSION\t" SEXTANT_VERSION "\t//\n";

struct tagger {
    struct snapshot *snapshot;
    struct viewpoint viewpoint;
    FILE *sorter;
};

static bool can_be_named(const char *path)
{
    return !strpbrk(path, "\t\r\n");
}

static bool examine(struct source *source, const struct indexed_file *file, hit_vector *hits,
                    GString *found, void *data, GError **error G_GNUC_UNUSED)
{
    const struct tagger *tagger = data;
    g_autoptr(GString) path = g_string_new(NULL);
    viewpoint_path(&tagger->viewpoint, file->path, path);
    tag_lines_append(found, source, path->str, hits);
    return true;
}

static bool take(const struct indexed_file *file, struct slice found, void *data)
{
    struct tagger *tagger = data;
    if (found.length == 0)
        return true;
    snapshot_pause(tagger->snapshot);
    if (can_be_named(file->path))
        return fwrite(found.data, 1, found.length, tagger->sorter) == found.length;
    message_print("left out %s: a tags file cannot hold a path with a tab or a line end",
                  file->path);
    return true;
}

static bool feed(struct tagger *tagger, GError **error)
{
    g_autoptr(file_vector) files = snapshot_files(tagger->snapshot, "", error);
    fputs(heading, tagger->sorter);
    return files &&
           sweep_files(tagger->snapshot, files,
                       &(struct sweep_job){.examine = examine, .take = take, .data = tagger},
                       error);
}

/* A `target` of -1 is stdout. */
static bool write_sorted(struct tagger *tagger, int target, GError **error)
{
    /* Stable, so that the tags of one name stay in order of path and line. */
    const char *argv[] = {"sort", "-s", "-t", "\t", "-k", "1,1", "-S", "64M", NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    GPid sorter;
    int input;
    if (!g_spawn_async_with_pipes_and_fds(NULL, argv, (const char *const *)environment,
                                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                          NULL, -1, target, -1, NULL, NULL, 0, &sorter, &input,
                                          NULL, NULL, error))
        return false;
    tagger->sorter = fdopen(input, "w");
    bool ok = feed(tagger, error);
    snapshot_pause(tagger->snapshot);
    if (!ok)
        kill(sorter, SIGTERM);
    fclose(tagger->sorter);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(sorter, &status, 0));
    bool reader_had_enough = WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE;
    return ok && (status == 0 || reader_had_enough ||
                  fail(error, ERROR_FAILED, "cannot write the tags: sort failed"));
}

static bool may_replace(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    char start[sizeof PSEUDO_TAG] = "";
    FILE *file = S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    bool is_tags = file && (!fgets(start, sizeof start, file) || strcmp(start, PSEUDO_TAG) == 0);
    if (file)
        fclose(file);
    return is_tags ||
           fail(error, ERROR_FOREIGN, "%s is not a tags file, so it is left alone", path);
}

/* An editor that reads it meanwhile sees the old file or the new one. */
static bool write_file(struct tagger *tagger, const char *path, const char *index_path,
                       GError **error)
{
    if (!paths_check_output(tagger->snapshot, path, error) || !may_replace(path, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    if (!real_folder)
        return fail_to_write(path, error);
    g_free(tagger->viewpoint.working);
    tagger->viewpoint.working = g_build_path("/", real_folder, "/", NULL);
    struct replacement *replacement =
        replacement_new(path, readers_of_path(index_path, path), REPLACE_FILE, error);
    bool ok = replacement && write_sorted(tagger, replacement->file, error) &&
              replacement_commit(replacement, error);
    replacement_free(replacement);
    return ok;
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    const char *path = arguments->operand ? arguments->operand : "tags";
    struct tagger tagger = {session->snapshot, .viewpoint = viewpoint_of(session->snapshot)};
    bool ok = strcmp(path, "-") == 0 ? write_sorted(&tagger, -1, error)
                                     : write_file(&tagger, path, session->index_path, error);
    viewpoint_clear(&tagger.viewpoint);
    return ok ? EXIT_DONE : EXIT_TROUBLE;
}

const struct command tags_command = {
    .name = "tags",
    .operand = "FILE",
    .operand_is_optional = true,
    .summary = "write the definitions as a sorted tags file, as ctags would",
    .examples = "  sextant tags                   writes ./tags\n"
                "  sextant tags .git/tags\n"
                "  sextant tags - | cut -f1,2\n",
    .options = "db project",
    .answer = answer,
};
