/* Folded stacks: `root;...;leaf count`, one a line. A differential has two counts, for before and
 * after. */
#include "measure/readers/frame_label.h"

#include "util/count.h"

enum { FRACTION_SCALE = 1000 };

struct folded {
    struct input *input;
    struct samples *samples;
    bool has_two_columns, wants_first_column;
    bool has_fractions; /* all costs are then multiplied by FRACTION_SCALE */
};

/* The number that ends `line` after a blank; NULL if there is none. */
static char *last_count(char *line)
{
    char *count = line + strlen(line);
    while (count > line && (g_ascii_isdigit(count[-1]) || count[-1] == '.'))
        count--;
    bool is_number = g_ascii_isdigit(*count) && strchr(count, '.') == strrchr(count, '.');
    return is_number && count > line && g_ascii_isspace(count[-1]) ? count : NULL;
}

static char *cut_count(char *line)
{
    char *count = last_count(line);
    if (count) {
        count[-1] = '\0';
        g_strchomp(line);
    }
    return count;
}

bool folded_is_stack(const char *line)
{
    return last_count((char *)line) != NULL;
}

/* A frame's name may end in a number too, but hardly that of every stack. */
static bool has_two_columns(struct slice start)
{
    g_autofree char *text = slice_dup(start);
    bool has_stack = false;
    for (char *rest = text, *line; (line = strsep(&rest, "\r\n")) && (rest || !has_stack);) {
        if (!*g_strstrip(line) || *line == '#')
            continue;
        if (!cut_count(line) || !last_count(line))
            return false;
        has_stack = true;
    }
    return has_stack;
}

static uint64_t scaled(uint64_t cost)
{
    return cost > COUNT_MAX / FRACTION_SCALE ? COUNT_MAX : cost * FRACTION_SCALE;
}

static bool read_cost(struct folded *folded, char *count, uint64_t *cost)
{
    struct samples *samples = folded->samples;
    if (!scan_count(&count, cost))
        return false;
    double fraction = *count ? g_ascii_strtod(count, NULL) : 0;
    if (fraction > 0 && !folded->has_fractions) {
        folded->has_fractions = true;
        samples->cost = scaled(samples->cost);
        VECTOR_FOREACH (struct stack, stack, &samples->stacks)
            stack->cost = scaled(stack->cost);
    }
    if (folded->has_fractions) {
        *cost = scaled(*cost);
        count_add(cost, (uint64_t)(fraction * FRACTION_SCALE + 0.5));
    }
    return true;
}

/* Frames are marked _[k] kernel, _[i] inlined, _[w] waker and _[j] JIT. Of Java's, _[0] is
 * interpreted, and _[1] from the first compiler. */
static char cut_annotation(char *name)
{
    size_t length = strlen(name);
    char *mark = name + length - MIN(length, strlen("_[k]"));
    if (mark == name || !g_str_has_prefix(mark, "_[") || !strchr("kijw01", mark[2]) ||
        mark[3] != ']')
        return 0;
    *mark = '\0';
    return mark[2];
}

static bool has_any_prefix(const char *name, const char *const *prefixes)
{
    while (*prefixes && (**prefixes != *name || !g_str_has_prefix(name, *prefixes)))
        prefixes++;
    return *prefixes != NULL;
}

static bool enters_kernel(const char *name)
{
    static const char *const entries[] = {
        "entry_SYSCALL",        "asm_exc_", "asm_sysvec_", "el0t_64_", "ret_from_fork",
        "asm_common_interrupt", NULL};
    return has_any_prefix(name, entries);
}

static void read_stack(struct folded *folded, char *line)
{
    struct samples *samples = folded->samples;
    char *last = cut_count(line);
    char *first = last && folded->has_two_columns ? cut_count(line) : last;
    uint64_t cost;
    if (!first || !read_cost(folded, folded->wants_first_column ? first : last, &cost)) {
        input_refuse(folded->input, "expected a folded stack, a blank and %s",
                     folded->has_two_columns ? "two numbers" : "a number");
        return;
    }
    uint32_t stack = NONE;
    bool is_in_kernel = false;
    for (char *label; (label = strsep(&line, ";"));) {
        char mark = cut_annotation(g_strstrip(label));
        struct site site = {.file = NONE,
                            .flags = mark == 'i'                  ? SITE_INLINED | SITE_UNQUALIFIED
                                     : mark == 'j' || mark == '1' ? SITE_GENERATED
                                                                  : 0};
        is_in_kernel |= enters_kernel(label);
        if (is_in_kernel || mark == 'k')
            site.object = samples_string(samples, KERNEL_OBJECT) + 1;
        frame_label_read(samples, label, &site);
        stack = samples_stack(samples, stack, site);
    }
    samples_charge(samples, stack, cost);
}

static bool starts_thread(const char *name)
{
    static const char *const exactly[] = {"_start", "clone", "clone3", "start_thread", NULL};
    static const char *const prefixes[] = {"__libc_start_", "__clone",           "__GI___clone",
                                           "ret_from_fork", "secondary_startup", NULL};
    return g_strv_contains(exactly, name) || has_any_prefix(name, prefixes);
}

/* stackcollapse-perf puts the process's name before each stack, and nothing marks it. It shows
 * where a root seems to call what no function does. */
static bool roots_are_process_names(const struct samples *samples)
{
    bool calls_start = false, calls_main = false, is_main = false;
    VECTOR_FOREACH (const struct stack, stack, &samples->stacks) {
        const char *name = samples->strings->pdata[samples->sites.items[stack->site].symbol];
        if (stack->caller == NONE && (starts_thread(name) || strcmp(name, "[unknown]") == 0))
            return false;
        calls_start |= starts_thread(name);
        *(stack->caller == NONE ? &is_main : &calls_main) |= strcmp(name, "main") == 0;
    }
    return calls_start || (calls_main && !is_main);
}

static void mark_process_names(struct samples *samples)
{
    VECTOR_FOREACH (struct stack, stack, &samples->stacks) {
        struct site site = samples->sites.items[stack->site];
        if (stack->caller != NONE || site.file != NONE)
            continue;
        site.flags |= SITE_LABEL;
        stack->site = samples_site(samples, site);
    }
}

void folded_read(struct input *input, struct samples *samples)
{
    struct folded folded = {input, samples, .has_two_columns = has_two_columns(input_peek(input))};
    if (folded.has_two_columns) {
        samples_accept_event(samples, "after");
        folded.wants_first_column = samples_accept_event(samples, "before");
    } else {
        samples_accept_event(samples, "samples");
    }
    for (char *line; samples->event && (line = input_line(input));)
        if (*line != '#')
            read_stack(&folded, line);
    samples->unit = g_strdup(folded.has_fractions ? "millisamples" : "samples");
    if (roots_are_process_names(samples))
        mark_process_names(samples);
}
