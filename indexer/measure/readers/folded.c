/* Folded stacks: `root;...;leaf count`, one a line. */
#include "measure/readers/samples.h"

/* The collapsing scripts mark frames: _[k] kernel, _[i] inlined, _[j] JIT, _[w] waker. */
static uint32_t cut_annotation(char *name)
{
    size_t length = strlen(name);
    char *mark = name + length - MIN(length, strlen("_[k]"));
    if (mark == name || !g_str_has_prefix(mark, "_[") || !strchr("kijw", mark[2]) || mark[3] != ']')
        return 0;
    *mark = '\0';
    return mark[2] == 'i' ? SITE_INLINED | SITE_UNQUALIFIED : mark[2] == 'j' ? SITE_GENERATED : 0;
}

static void read_stack(struct input *input, struct samples *samples, char *line)
{
    char *count = line + strlen(line);
    while (count > line && !g_ascii_isspace(count[-1]))
        count--;
    char *end = count;
    uint64_t cost;
    if (count == line || !scan_count(&end, &cost) || *end) {
        input_refuse(input, "expected a folded stack, a blank and a whole number");
        return;
    }
    count[-1] = '\0';
    uint32_t stack = NONE;
    for (char *name; (name = strsep(&line, ";"));) {
        struct site site = {.file = NONE, .flags = cut_annotation(g_strstrip(name))};
        site.symbol = samples_string(samples, *name ? name : "[unknown]");
        stack = samples_stack(samples, stack, site);
    }
    samples_charge(samples, stack, cost);
}

void folded_read(struct input *input, struct samples *samples)
{
    if (!samples_accept_event(samples, "samples"))
        return;
    for (char *line; (line = input_line(input));)
        if (*line != '#')
            read_stack(input, samples, line);
}
