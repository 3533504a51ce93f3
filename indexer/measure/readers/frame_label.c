#include "measure/readers/frame_label.h"

#include "util/path.h"

char *cut_parenthesis(char *text)
{
    size_t length = strlen(text);
    if (length == 0 || text[length - 1] != ')')
        return NULL;
    for (size_t at = length, depth = 0; at-- > 1;) {
        depth += (size_t)((text[at] == ')') - (text[at] == '('));
        if (depth > 0)
            continue;
        if (text[at - 1] != ' ')
            return NULL;
        text[at - 1] = text[length - 1] = '\0';
        return text + at + 1;
    }
    return NULL;
}

uint32_t cut_line_number(char *text)
{
    char *colon = strrchr(text, ':');
    char *number = colon ? colon + 1 : NULL;
    uint32_t line;
    if (!number || !scan_u32(&number, &line) || *number)
        return 0;
    *colon = '\0';
    return line;
}

void site_set_script(struct samples *samples, struct site *site, const char *location)
{
    g_autofree char *path = g_str_has_prefix(location, "file://")
                                ? g_uri_unescape_string(location + strlen("file://"), NULL)
                                : NULL;
    site->file = samples_string(samples, path ? path : location);
    site->flags |= SITE_SCRIPT;
}

static void cut_offset(char *label)
{
    char *plus = strrchr(label, '+');
    if (!plus || plus == label)
        return;
    const char *digits = plus + (g_str_has_prefix(plus, "+0x") ? strlen("+0x") : 1);
    if (*digits && !digits[strspn(digits, digits == plus + 1 ? "0123456789" : "0123456789abcdef")])
        *plus = '\0';
}

/* Each of these gives the function's name, or NULL if the label is not of its kind. */

static const char *read_v8(struct samples *samples, char *label, struct site *site)
{
    if (!scan_text(&label, "JS:") && !scan_text(&label, "LazyCompile:") &&
        !scan_text(&label, "Function:") && !scan_text(&label, "Script:") &&
        !scan_text(&label, "Eval:"))
        return NULL;
    site->flags |= SITE_GENERATED;
    label += strspn(label, "~^+*'"); /* which of its compilers made the code */
    char *blank = strstr(label, " /");
    blank = blank ? blank : strrchr(label, ' ');
    uint32_t last = blank ? cut_line_number(blank) : 0;
    if (last) {
        uint32_t before_column = cut_line_number(blank);
        site->first_line = before_column ? before_column : last;
        site_set_script(samples, site, blank + 1);
        *blank = '\0';
    }
    return *label ? label : "(anonymous)";
}

static const char *read_luajit(struct samples *samples, char *label, struct site *site)
{
    char *end = g_str_has_prefix(label, "TRACE_") ? strstr(label, "::") : NULL;
    uint32_t line = end ? cut_line_number(end + 2) : 0;
    if (!line)
        return NULL;
    site->flags |= SITE_GENERATED;
    site->first_line = site->line = line;
    site_set_script(samples, site, end + 2);
    *end = '\0';
    return label;
}

static const char *read_python(struct samples *samples, char *label, struct site *site)
{
    char *colon = scan_text(&label, "py::") ? strchr(label, ':') : NULL;
    if (!colon || colon[1] == ':')
        return NULL;
    site_set_script(samples, site, colon + 1);
    *colon = '\0';
    return label;
}

static const char *read_py_spy(struct samples *samples, char *label, struct site *site)
{
    if (!strstr(label, " ("))
        return NULL;
    g_autofree char *name = g_strdup(label);
    char *place = cut_parenthesis(name);
    uint32_t line = place ? cut_line_number(place) : 0;
    bool is_built_in = line && *place == '<'; /* as in `<frozen site>:635` */
    if (!place || (!is_built_in && !strchr(path_name(place), '.')) ||
        g_str_has_suffix(place, "..."))
        return NULL;
    if (is_built_in || g_str_has_suffix(place, ".py") || g_str_has_suffix(place, ".pyx"))
        site_set_script(samples, site, place);
    else if (line) /* with --native */
        site->file = samples_string(samples, place);
    else
        site->object = samples_string(samples, place) + 1;
    site->line = line;
    label[strlen(name)] = '\0';
    return label;
}

static const char *read_native(struct samples *samples, char *label, struct site *site)
{
    char *tick = strchr(label, '`');
    if (tick && tick > label && tick[1]) {
        *tick = '\0';
        site->object = samples_string(samples, label) + 1;
        label = tick + 1;
    }
    cut_offset(label);
    return *label ? label : "[unknown]";
}

void frame_label_read(struct samples *samples, char *label, struct site *site)
{
    static const char *(*const readers[])(struct samples *, char *, struct site *) = {
        read_v8, read_luajit, read_python, read_py_spy, read_native};
    const char *name = NULL;
    for (size_t i = 0; !name; i++)
        name = readers[i](samples, label, site);
    site->symbol = samples_string(samples, name);
}
