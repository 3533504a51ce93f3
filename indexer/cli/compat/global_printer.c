#include "cli/compat/global_printer.h"

#include "cli/output/paths.h"
#include "facts/name.h"
#include "util/visible.h"

#include <unistd.h>

enum { NAME_WIDTH = 16, PATH_WIDTH = 16 };

/* Appends `text`, with %xx for `%` and for each of `encoded` but `/` and `.`, if that is given. */
static void append_encoded(GString *out, struct slice text, const char *encoded)
{
    for (size_t i = 0; encoded && i < text.length; i++) {
        char byte = text.data[i];
        if (byte == '%' || (strchr(encoded, byte) && byte != '/' && byte != '.'))
            g_string_append_printf(out, "%%%02x", (guchar)byte);
        else
            g_string_append_c(out, byte);
    }
    if (!encoded)
        append_slice(out, text);
}

static char *match_colour(void)
{
    const char *list = g_getenv("GREP_COLORS");
    g_auto(GStrv) entries = g_strsplit(list ? list : "", ":", -1);
    const char *colour = g_getenv("GREP_COLOR");
    for (char **entry = entries; *entry; entry++)
        if (g_str_has_prefix(*entry, "mt=") || g_str_has_prefix(*entry, "ms="))
            colour = *entry + strlen("mt=");
    return g_strconcat("\033[", colour && *colour ? colour : "01;31", "m", NULL);
}

void global_printer_open(struct global_printer *printer, const struct global_options *options)
{
    g_autofree char *working = getcwd(NULL, 0);
    *printer =
        (struct global_printer){.options = options,
                                .working = g_build_filename(working ? working : "", "/", NULL),
                                .pattern_name = g_string_new(NULL),
                                .path = g_string_new(NULL),
                                .shown_path = g_string_new(NULL)};
    output_open(&printer->output);
    if (options->colour == COLOUR_ALWAYS ||
        (options->colour == COLOUR_AUTO && printer->output.has_colour))
        printer->colour = match_colour();
    append_encoded(printer->pattern_name, slice_of(options->request.pattern), " \t");
}

bool global_printer_close(struct global_printer *printer)
{
    g_free(printer->working);
    g_free(printer->colour);
    g_string_free(printer->pattern_name, TRUE);
    g_string_free(printer->path, TRUE);
    g_string_free(printer->shown_path, TRUE);
    return output_close(&printer->output, EXIT_DONE) == EXIT_DONE;
}

static void append_part(const struct global_printer *printer, GString *out, struct slice part,
                        const char *encoded)
{
    if (!printer->output.is_terminal) {
        append_encoded(out, part, encoded);
        return;
    }
    g_autoptr(GString) plain = g_string_new(NULL);
    append_encoded(plain, part, encoded);
    visible_append(out, slice_of_string(plain));
}

/* Appends `text`, with `match`, which is empty or lies in it, in colour. */
static void append_marked(const struct global_printer *printer, GString *out, struct slice text,
                          struct slice match, const char *encoded)
{
    if (printer->colour && match.length) {
        size_t before = (size_t)(match.data - text.data);
        append_part(printer, out, (struct slice){text.data, before}, encoded);
        g_string_append(out, printer->colour);
        append_part(printer, out, match, encoded);
        g_string_append(out, "\033[m");
        text = (struct slice){match.data + match.length, text.length - before - match.length};
    }
    append_part(printer, out, text, encoded);
}

static void style_path(const struct global_printer *printer, const char *path, GString *out)
{
    const struct tagged_tree *tree = printer->tree;
    enum path_style style = printer->options->style;
    viewpoint_path(&(struct viewpoint){tree->root, printer->working}, path, out);
    if (style == PATHS_THROUGH)
        g_string_append(g_string_assign(out, "./"), path);
    else if (style == PATHS_ABSOLUTE || (style == PATHS_ABSLIB && tree->is_library) ||
             (style == PATHS_SHORTER && strlen(tree->root) + strlen(path) < out->len))
        g_string_append(g_string_assign(out, tree->root), path);
}

static const GString *show_path(struct global_printer *printer, const struct tag *tag)
{
    GString *path = printer->path;
    style_path(printer, tag->path, path);
    const char *from_match =
        tag->path + (printer->options->action == ACTION_PATHS ? tag->start : 0);
    struct slice match = {0};
    if (printer->options->action == ACTION_PATHS && g_str_has_suffix(path->str, from_match))
        match = (struct slice){path->str + path->len - strlen(from_match), tag->length};
    append_marked(printer, g_string_truncate(printer->shown_path, 0), slice_of_string(path), match,
                  printer->options->encoded);
    return printer->shown_path;
}

/* Global marks the first word of the line that is spelt as the name. */
static struct slice first_spelling(const struct tag *tag)
{
    const char *text = tag->text.data;
    for (size_t at = 0; tag->name.length == tag->length && at < tag->start; at++)
        if (memcmp(text + at, tag->name.data, tag->length) == 0 &&
            (at == 0 || !is_name_byte(text[at - 1])) && !is_name_byte(text[at + tag->length]))
            return (struct slice){text + at, tag->length};
    return (struct slice){text + tag->start, tag->length};
}

static void append_text(struct global_printer *printer, const struct tag *tag)
{
    bool is_path = printer->options->action == ACTION_PATHS;
    struct slice text = is_path ? slice_of(" ") : tag->text;
    struct slice match = printer->colour && !is_path ? first_spelling(tag) : (struct slice){0};
    if (printer->options->format == FORMAT_CSCOPE) {
        while (text.length && g_ascii_isspace(*text.data) && text.data != match.data)
            text = (struct slice){text.data + 1, text.length - 1};
        if (text.length == 0)
            text = slice_of("<unknown>");
    }
    append_marked(printer, printer->output.text, text, match, NULL);
}

static void pad(GString *out, size_t start, size_t width)
{
    while (out->len < start + width)
        g_string_append_c(out, ' ');
}

static void append_number(GString *out, uint32_t number, size_t width)
{
    size_t start = out->len;
    do
        g_string_insert_c(out, (gssize)start, (char)('0' + number % 10));
    while (number /= 10);
    while (out->len < start + width)
        g_string_insert_c(out, (gssize)start, ' ');
}

static bool end_result(struct global_printer *printer)
{
    g_string_append_c(printer->output.text, printer->options->terminator);
    printer->count++;
    if (!output_is_full(&printer->output))
        return true;
    snapshot_pause(printer->tree->snapshot);
    return output_flush(&printer->output);
}

bool global_print_tag(const struct tag *tag, void *data)
{
    /* Name, line, path and text; capitals are padded. */
    static const char *const layouts[] = {
        [FORMAT_PATH] = "p",          [FORMAT_CTAGS] = "n\tp\tl",
        [FORMAT_CTAGS_X] = "N L P t", [FORMAT_CTAGS_MOD] = "p\tl\tt",
        [FORMAT_GREP] = "p:l:t",      [FORMAT_CSCOPE] = "p n l t",
    };
    struct global_printer *printer = data;
    enum global_action action = printer->options->action;
    struct slice name = action == ACTION_PATHS  ? slice_of("path")
                        : action == ACTION_TEXT ? slice_of(printer->pattern_name->str)
                                                : tag->name;
    GString *out = printer->output.text;
    for (const char *field = layouts[printer->options->format]; *field; field++) {
        size_t start = out->len;
        switch (g_ascii_tolower(*field)) {
        case 'n':
            /* `operator new` must stay one field. */
            append_part(printer, out, name, memchr(name.data, ' ', name.length) ? " " : NULL);
            pad(out, start, *field == 'N' ? NAME_WIDTH : 0);
            break;
        case 'l':
            append_number(out, tag->line, *field == 'L' ? 4 : 0);
            break;
        case 'p':
            g_string_append(out, show_path(printer, tag)->str);
            pad(out, start, *field == 'P' ? PATH_WIDTH : 0);
            break;
        case 't':
            append_text(printer, tag);
            break;
        default:
            g_string_append_c(out, *field);
        }
    }
    return end_result(printer);
}

bool global_print_word(struct global_printer *printer, const char *word)
{
    output_append(&printer->output, STYLE_PLAIN, slice_of(word));
    return end_result(printer);
}
