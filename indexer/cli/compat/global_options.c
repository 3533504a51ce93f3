#include "cli/compat/global_options.h"

#include "query/text/regex.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define USAGE                                   \
    "Usage: sextant global [OPTIONS] PATTERN\n" \
    "       sextant global -c [PREFIX] | -f FILES | -g PATTERN [FILES] | -P [PATTERN] | -p | -u\n"

const char global_help[] =
    USAGE "\n"
          "Answer as GNU Global does: by default, with the files that define PATTERN.\n"
          "\n"
          "Options:\n"
          "  -c, --completion       list the names, or with -P the paths, that start with PREFIX\n"
          "  -f, --file             list the tags in FILES\n"
          "  -g, --grep             list the lines that match\n"
          "  -P, --path             list the paths that match\n"
          "  -p, --print-dbpath     print the folder of GTAGS; with -r, the root\n"
          "  --print WHAT           print root or dbpath\n"
          "  -u, --update           update the index\n"
          "  --single-update FILE   update only this file\n"
          "  -d, --definition       definitions (the default)\n"
          "  -r, --reference        uses of names that have a definition\n"
          "  -s, --symbol           uses of names that have none\n"
          "  --from-here LINE:FILE  whichever of those three suits that place\n"
          "  -e, --regexp PATTERN   a pattern that may start with a dash\n"
          "  -E, --extended-regexp  extended regular expressions (the default)\n"
          "  -G, --basic-regexp     basic regular expressions\n"
          "  --literal              no regular expressions\n"
          "  -i, --ignore-case      match either case\n"
          "  -M, --match-case       match the case (the default)\n"
          "  -V, --invert-match     with -g or -P: what does not match\n"
          "  -o, --other            with -g or -P: text files that are not sources, too\n"
          "  -O, --only-other       only those\n"
          "  -l, --local            only under the working directory\n"
          "  -S, --scope DIR        only under DIR\n"
          "  -L, --file-list FILE   with -f or -g: the files listed in FILE, too; - is stdin\n"
          "  --match-part PART      with -cP: first, last or all\n"
          "  -T, --through          search every library in $GTAGSLIBPATH\n"
          "  -F, --first-match      stop at the first that has the name (the default)\n"
          "  -x, --cxref            print name, line, path and text\n"
          "  -t, --tags             print name, path and line\n"
          "  --result FORMAT        path, ctags, ctags-x, ctags-mod, grep or cscope\n"
          "  -a, --absolute         print absolute paths\n"
          "  --path-style STYLE     relative, absolute, shorter, abslib or through\n"
          "  -n, --nofilter         print paths from the root, after ./\n"
          "  --encode-path CHARS    print these bytes of paths as %xx\n"
          "  -N, --nearness         list the nearest files first; --nearness=START says to what\n"
          "  --color                colour matches: --color=always, never or auto\n"
          "  --print0               end each result with a NUL\n"
          "  -C, --directory DIR    change to DIR first\n"
          "  -q, --quiet            print no messages\n"
          "  -v, --verbose          end with a count\n"
          "  --help                 show this help\n"
          "  --version              show the version\n"
          "\n"
          "Examples:\n"
          "  sextant global -x main\n"
          "  sextant global -r --result=grep '^vfs_'\n"
          "  sextant global --single-update src/main.c\n";

/* Options without a letter have these codes. */
enum {
    COLOUR = CHAR_MAX + 1,
    ENCODE_PATH,
    FROM_HERE,
    GTAGSCONF,
    GTAGSLABEL,
    HELP,
    LITERAL,
    MATCH_PART,
    PATH_STYLE,
    PRINT,
    PRINT0,
    RESULT,
    SINGLE_UPDATE,
    VERSION,
    CODE_COUNT
};

static const char letters[] = "acC:de:EfFgGiIlL:MnNoOpPqrsS:tTuvVx";

static const struct option long_options[] = {
    {"absolute", no_argument, NULL, 'a'},
    {"basic-regexp", no_argument, NULL, 'G'},
    {"color", optional_argument, NULL, COLOUR},
    {"completion", no_argument, NULL, 'c'},
    {"cxref", no_argument, NULL, 'x'},
    {"definition", no_argument, NULL, 'd'},
    {"directory", required_argument, NULL, 'C'},
    {"encode-path", required_argument, NULL, ENCODE_PATH},
    {"extended-regexp", no_argument, NULL, 'E'},
    {"file", no_argument, NULL, 'f'},
    {"file-list", required_argument, NULL, 'L'},
    {"first-match", no_argument, NULL, 'F'},
    {"from-here", required_argument, NULL, FROM_HERE},
    {"grep", no_argument, NULL, 'g'},
    {"gtagsconf", required_argument, NULL, GTAGSCONF},
    {"gtagslabel", required_argument, NULL, GTAGSLABEL},
    {"help", no_argument, NULL, HELP},
    {"idutils", no_argument, NULL, 'I'},
    {"ignore-case", no_argument, NULL, 'i'},
    {"invert-match", no_argument, NULL, 'V'},
    {"literal", no_argument, NULL, LITERAL},
    {"local", no_argument, NULL, 'l'},
    {"match-case", no_argument, NULL, 'M'},
    {"match-part", required_argument, NULL, MATCH_PART},
    {"nearness", optional_argument, NULL, 'N'},
    {"nofilter", no_argument, NULL, 'n'},
    {"only-other", no_argument, NULL, 'O'},
    {"other", no_argument, NULL, 'o'},
    {"path", no_argument, NULL, 'P'},
    {"path-style", required_argument, NULL, PATH_STYLE},
    {"print", required_argument, NULL, PRINT},
    {"print-dbpath", no_argument, NULL, 'p'},
    {"print0", no_argument, NULL, PRINT0},
    {"quiet", no_argument, NULL, 'q'},
    {"reference", no_argument, NULL, 'r'},
    {"regexp", required_argument, NULL, 'e'},
    {"result", required_argument, NULL, RESULT},
    {"rootdir", no_argument, NULL, 'r'},
    {"scope", required_argument, NULL, 'S'},
    {"single-update", required_argument, NULL, SINGLE_UPDATE},
    {"symbol", no_argument, NULL, 's'},
    {"tags", no_argument, NULL, 't'},
    {"through", no_argument, NULL, 'T'},
    {"update", no_argument, NULL, 'u'},
    {"verbose", no_argument, NULL, 'v'},
    {"version", no_argument, NULL, VERSION},
    {0},
};

/* By its code, the last value of each option: "" if it has none, NULL if it was not given. */
typedef const char *given_options[CODE_COUNT];

#define misused(...) global_complain("global", GLOBAL_MISUSED, __VA_ARGS__)

static enum global_status show_usage(void)
{
    fputs(USAGE, stderr);
    return GLOBAL_MISUSED;
}

static enum global_status read_words(given_options given, int argc, char **argv)
{
    /* Each of a pair undoes the other. */
    static const char opposites[] = "EGiMFT";
    argv[0] = "global"; /* for getopt's messages */
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, long_options, NULL)) != -1;) {
        if (code == '?')
            return show_usage();
        given[code] = optarg ? optarg : "";
        const char *paired = code <= CHAR_MAX ? strchr(opposites, code) : NULL;
        if (paired)
            given[(int)opposites[(paired - opposites) ^ 1]] = NULL;
    }
    return GLOBAL_DONE;
}

/* The place of an option's value among `choices`; `fallback` if it has none; -1 after a complaint.
 */
static int choose(const char *option, const char *value, const char *choices, int fallback)
{
    if (!value)
        return fallback;
    g_auto(GStrv) words = g_strsplit(choices, ", ", -1);
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], value) == 0)
            return i;
    misused("--%s=%s is not supported; choose from %s", option, value, choices);
    return -1;
}

static enum global_status read_looks(struct global_options *options, given_options given)
{
    int format = choose("result", given[RESULT], "path, ctags, ctags-x, ctags-mod, grep, cscope",
                        given['t']                 ? FORMAT_CTAGS
                        : given['x'] || given['f'] ? FORMAT_CTAGS_X
                                                   : FORMAT_PATH);
    int colour = choose("color", given[COLOUR] && *given[COLOUR] ? given[COLOUR] : NULL,
                        "auto, never, always", COLOUR_AUTO);
    int style =
        choose("path-style", given[PATH_STYLE], "relative, absolute, shorter, abslib, through",
               given['a'] ? PATHS_ABSOLUTE : PATHS_RELATIVE);
    if (format < 0 || colour < 0 || style < 0)
        return style < 0 ? GLOBAL_FAILED : GLOBAL_MISUSED;
    options->format = format;
    options->colour = colour;
    options->style = given['n'] ? PATHS_THROUGH : style;
    options->terminator = given[PRINT0] ? 0 : '\n';
    bool encodes_blanks = format != FORMAT_PATH && g_getenv("GTAGSBLANKENCODE");
    options->encoded = given[ENCODE_PATH] ? given[ENCODE_PATH] : encodes_blanks ? " \t" : NULL;
    if (options->encoded && strpbrk(options->encoded, "/."))
        global_complain("Warning", GLOBAL_DONE, "'/' and '.' in a path are never encoded");
    return GLOBAL_DONE;
}

static void read_search(struct global_options *options, given_options given)
{
    unsigned uses = (given['r'] ? TAG_REFERENCE : 0) | (given['s'] ? TAG_SYMBOL : 0);
    options->request = (struct tag_request){
        .pattern = given['e'],
        .is_literal = given[LITERAL],
        .is_basic = given['G'],
        .ignores_case = given['i'],
        .is_inverted = given['V'],
        .classes = uses && !given['d'] ? uses : TAG_DEFINITION,
        .files = given['O'] ? TAG_OTHER_FILES : TAG_SOURCES | (given['o'] ? TAG_OTHER_FILES : 0),
        .is_one_a_file = options->format == FORMAT_PATH,
    };
    options->scope = given['S'] ? given['S'] : given['l'] ? "." : NULL;
    options->near = given['N'] && !*given['N'] ? "." : given['N'];
    options->context = given[FROM_HERE];
    options->file_list = given['L'];
    options->searches_all_libraries = given['T'] || (!given['F'] && g_getenv("GTAGSTHROUGH"));
}

static enum global_status read_action(struct global_options *options, given_options given)
{
    const bool asked[] = {[ACTION_FILES] = given['f'],
                          [ACTION_TEXT] = given['g'],
                          [ACTION_PATHS] = given['P'],
                          [ACTION_PRINT] = given['p'] || given[PRINT],
                          [ACTION_UPDATE] = given['u'] || given[SINGLE_UPDATE]};
    unsigned count = 0;
    for (enum global_action action = 0; action < G_N_ELEMENTS(asked); action++) {
        count += asked[action];
        options->action = asked[action] ? action : options->action;
    }
    options->completes = given['c'];
    if (count + (options->completes && options->action != ACTION_PATHS) > 1)
        return show_usage();
    int printed = choose("print", given[PRINT], "dbpath, root", given['r'] != NULL);
    int part = choose("match-part", given[MATCH_PART], "all, first, last", PATH_PART_ALL);
    options->prints_root = printed == 1;
    options->part = MAX(part, 0);
    options->saved_file = given[SINGLE_UPDATE];
    /* The other labels of Global's own configuration name other parsers. */
    if (printed < 0 || part < 0 ||
        choose("gtagslabel", given[GTAGSLABEL], "default, native", 0) < 0)
        return GLOBAL_MISUSED;
    if (given['I'] || given[GTAGSCONF])
        return misused("%s is not supported", given['I'] ? "-I (--idutils)" : "--gtagsconf");
    return GLOBAL_DONE;
}

static bool is_place(const char *text)
{
    size_t digits = strspn(text, G_CSET_DIGITS);
    return digits && text[digits] == ':' && text[digits + 1];
}

static enum global_status read_operands(struct global_options *options, char **operands)
{
    struct tag_request *request = &options->request;
    enum global_action action = options->action;
    if (action != ACTION_FILES && !request->pattern && *operands)
        request->pattern = *operands++;
    options->files = operands;
    bool is_complete = action == ACTION_FILES ? *operands || options->file_list
                       : action >= ACTION_PRINT
                           ? !request->pattern
                           : request->pattern || options->completes || action == ACTION_PATHS;
    if (!is_complete)
        return show_usage();
    if (!request->pattern)
        request->pattern = "";
    if (options->context && !is_place(options->context))
        return misused("--from-here takes LINE:FILE, but got '%s'", options->context);
    if (action != ACTION_NAMES || !posix_pattern_is_regex(request->pattern))
        return GLOBAL_DONE;
    if (options->completes)
        return misused("-c takes the start of a name, not a regular expression");
    return options->context ? misused("--from-here takes a name, not a regular expression")
                            : GLOBAL_DONE;
}

enum global_status global_options_parse(struct global_options *options, int argc, char **argv)
{
    given_options given = {0};
    enum global_status status = read_words(given, argc, argv);
    *options = (struct global_options){
        .wants_help = given[HELP], .wants_version = given[VERSION], .is_verbose = given['v']};
    if (!status && given['q'])
        global_silence();
    if (status || (status = read_looks(options, given)) || (status = read_action(options, given)) ||
        options->wants_help || options->wants_version)
        return status;
    if (given['C'] && chdir(given['C']) != 0)
        return global_complain("global", GLOBAL_FAILED, "cannot change to the folder '%s': %s",
                               given['C'], g_strerror(errno));
    read_search(options, given);
    return read_operands(options, argv + optind);
}
