#include "cli/compat/drop_in.h"
#include "cli/compat/global_messages.h"
#include "cli/compat/tag_files.h"
#include "cli/compat/tagged_tree.h"
#include "cmdline/command.h"
#include "config/index_location.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define USAGE "Usage: sextant gtags [OPTIONS] [DIR]\n"

static const char help[] = USAGE
    "\n"
    "Index the working directory as GNU Global does, with GTAGS, GRTAGS and GPATH in DIR.\n"
    "\n"
    "Options:\n"
    "  -i, --incremental      do not check the index for damage first\n"
    "  -f, --file FILE        only the files listed in FILE; - is stdin (default: gtags.files)\n"
    "  --single-update FILE   update only this file\n"
    "  --accept-dotfiles      index names that start with a dot, too\n"
    "  --skip-symlink         leave out links; --skip-symlink=f those to files, =d to folders\n"
    "  -O, --objdir           take obj, or this folder's place under /usr/obj, for DIR\n"
    "  -C, --directory DIR    change to DIR first\n"
    "  -q, --quiet            print no messages\n"
    "  -v, --verbose          show progress and a summary\n"
    "  --help                 show this help\n"
    "  --version              show the version\n"
    "\n"
    "Examples:\n"
    "  sextant gtags\n"
    "  git ls-files | sextant gtags -f - ~/.cache/tags\n";

enum {
    DOTFILES = CHAR_MAX + 1,
    HELP,
    LABEL,
    SINGLE_UPDATE,
    SKIP_LINKS,
    UNSUPPORTED,
    VERSION,
    CODE_COUNT
};

/* -c, -w and those like them ask for what is always so. */
static const struct option long_options[] = {
    {"accept-dotfiles", no_argument, NULL, DOTFILES},
    {"compact", no_argument, NULL, 'c'},
    {"config", optional_argument, NULL, UNSUPPORTED},
    {"directory", required_argument, NULL, 'C'},
    {"dump", required_argument, NULL, UNSUPPORTED},
    {"explain", no_argument, NULL, UNSUPPORTED},
    {"file", required_argument, NULL, 'f'},
    {"gtagsconf", required_argument, NULL, UNSUPPORTED},
    {"gtagslabel", required_argument, NULL, LABEL},
    {"help", no_argument, NULL, HELP},
    {"idutils", no_argument, NULL, 'I'},
    {"incremental", no_argument, NULL, 'i'},
    {"objdir", no_argument, NULL, 'O'},
    {"quiet", no_argument, NULL, 'q'},
    {"single-update", required_argument, NULL, SINGLE_UPDATE},
    {"skip-symlink", optional_argument, NULL, SKIP_LINKS},
    {"skip-unreadable", no_argument, NULL, 'c'},
    {"sqlite3", no_argument, NULL, 'c'},
    {"statistics", no_argument, NULL, UNSUPPORTED},
    {"verbose", no_argument, NULL, 'v'},
    {"version", no_argument, NULL, VERSION},
    {"warning", no_argument, NULL, 'w'},
    {0},
};

/* By its code, the last value of each option: "" if it has none, NULL if it was not given. */
typedef const char *given_options[CODE_COUNT];

#define misused(...) global_complain("gtags", GLOBAL_MISUSED, __VA_ARGS__)
#define failed(...) global_complain("gtags", GLOBAL_FAILED, __VA_ARGS__)

static enum global_status read_options(given_options given, int argc, char **argv)
{
    optind = 0;
    int place = 0;
    for (int code; (code = getopt_long(argc, argv, "cC:f:iIOqvw", long_options, &place)) != -1;) {
        if (code == '?') {
            fputs(USAGE, stderr);
            return GLOBAL_MISUSED;
        }
        if (code == UNSUPPORTED)
            return misused("--%s is not supported", long_options[place].name);
        given[code] = optarg ? optarg : "";
    }
    /* ggtags tries again without the option if it reads these words. */
    if (given['I'])
        return misused("-I (--idutils) is not supported: mkid not found in Sextant");
    if (given[LABEL] && strcmp(given[LABEL], "default") != 0 && strcmp(given[LABEL], "native") != 0)
        return misused("--gtagslabel=%s is not supported; choose from default, native",
                       given[LABEL]);
    if (given[SKIP_LINKS] && (strlen(given[SKIP_LINKS]) > 1 || !strchr("fda", *given[SKIP_LINKS])))
        return failed("--skip-symlink takes f, d or a, not '%s'", given[SKIP_LINKS]);
    return argc - optind > 1 ? misused("one folder is enough, but got '%s' too", argv[optind + 1])
                             : GLOBAL_DONE;
}

/* Turns a rule off, or lets it be on. */
static void add_rule(GStrvBuilder *arguments, const char *rule, bool is_off)
{
    g_autofree char *option = g_strconcat(is_off ? "--no-" : "--forget=", rule, NULL);
    g_strv_builder_add(arguments, option);
}

/* As after the tree was moved, while its tags stayed in a folder elsewhere. */
static bool is_of_another_tree(char *index_path, const char *working)
{
    struct tagged_tree tree = {0};
    g_autofree char *root = g_build_filename(working, "/", NULL);
    bool differs = tagged_tree_open(&tree, &(struct tag_place){.index_path = index_path}, NULL) &&
                   strcmp(tree.root, root) != 0;
    tagged_tree_close(&tree);
    return differs;
}

static bool index_tree(given_options given, const char *index_path, bool is_forced)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add_many(arguments, ".", "--wait", "--db", index_path, NULL);
    const char *list = given['f']                         ? given['f']
                       : access("gtags.files", F_OK) == 0 ? "gtags.files"
                                                          : NULL;
    g_strv_builder_add_many(arguments, list ? "--files-from" : "--forget",
                            list ? list : "files-from", NULL);
    const char *links = given[SKIP_LINKS];
    add_rule(arguments, "dotfiles", !given[DOTFILES]);
    add_rule(arguments, "file-links", links && *links != 'd');
    add_rule(arguments, "folder-links", links && *links != 'f');
    /* Editors wait for `global -u`, and none of Global's answers needs the compiler. */
    if (access(index_path, F_OK) != 0)
        g_strv_builder_add(arguments, "--no-clang");
    if (is_forced)
        g_strv_builder_add(arguments, "--force");
    if (!given['v'])
        g_strv_builder_add(arguments, "--quiet");
    g_auto(GStrv) words = g_strv_builder_end(arguments);
    return indexing_run((const char *const *)words);
}

/* In the tree itself, the index is the one that `sextant index .` would use. */
static char *choose_index(const char *folder, const char *working, GError **error)
{
    if (strcmp(folder, working) != 0)
        return g_build_filename(folder, TAG_FILES_INDEX, NULL);
    struct update_location location = {0};
    char *index_path = index_locate_for_update(&location, drop_in_index, working, error)
                           ? g_steal_pointer(&location.index_path)
                           : NULL;
    update_location_clear(&location);
    return index_path;
}

static enum global_status make_tags(given_options given, const char *typed_folder)
{
    g_autofree char *working = getcwd(NULL, 0);
    if (!working)
        return failed("cannot find the working directory: %s", g_strerror(errno));
    g_autofree char *objects =
        given['O'] && !typed_folder ? tag_files_make_object_folder(working) : NULL;
    if (given['O'] && !typed_folder && !objects)
        return failed("-O needs a folder named obj here, or /usr/obj");
    g_autofree char *folder = realpath(typed_folder ? typed_folder : objects ? objects : ".", NULL);
    if (!folder || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return failed("the folder '%s' is not found", typed_folder);
    g_autoptr(GError) error = NULL;
    g_autofree char *index_path = choose_index(folder, working, &error);
    if (error)
        return failed("%s", error->message);

    g_autofree char *own = g_build_filename(folder, TAG_FILES_INDEX, NULL);
    bool is_new = access(index_path, F_OK) != 0;
    bool is_own = strcmp(index_path, own) == 0;
    if (given[SINGLE_UPDATE] && !is_new
            ? !indexing_update_path(index_path, given[SINGLE_UPDATE])
            : !index_tree(given, index_path,
                          is_own && (!given['i'] || is_of_another_tree(index_path, working))))
        return GLOBAL_FAILED;
    if (is_new && tag_files_are_foreign(folder))
        global_complain("gtags", GLOBAL_DONE,
                        "the index is made, and GNU Global's files in %s are "
                        "left as they were",
                        folder);
    return tag_files_write(folder, index_path, &error) ? GLOBAL_DONE : failed("%s", error->message);
}

/* $GTAGS_OPTIONS comes before the arguments. The caller frees the result with g_strfreev. */
static char **all_words(char **argv, GError **error)
{
    const char *preset = g_getenv("GTAGS_OPTIONS");
    g_autofree char *line = g_strconcat("gtags ", preset, NULL);
    g_auto(GStrv) first = NULL;
    if (!g_shell_parse_argv(line, NULL, &first, error))
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)first);
    g_strv_builder_addv(words, (const char **)argv + 1);
    return g_strv_builder_end(words);
}

static enum global_status carry_out(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = all_words(argv, &error);
    if (!words)
        return misused("cannot read GTAGS_OPTIONS: %s", error->message);
    given_options given = {0};
    enum global_status status = read_options(given, (int)g_strv_length(words), words);
    if (status)
        return status;
    if (given[HELP] || given[VERSION])
        return given[HELP] ? global_print(help) : global_print_version("gtags");
    if (given['q'])
        global_silence();
    if (given['C'] && chdir(given['C']) != 0)
        return failed("cannot change to the folder '%s': %s", given['C'], g_strerror(errno));
    return make_tags(given, words[optind]);
}

static int run(int argc G_GNUC_UNUSED, char **argv)
{
    return (int)carry_out(argv);
}

const struct command gtags_command = {
    .name = "gtags",
    .operand = "ARGS",
    .summary = "stand in for GNU Global's gtags",
    .drop_in = run,
};
