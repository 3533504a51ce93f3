/* Callgrind's format: costs by function and line, and for each call its inclusive cost. */
#include "measure/readers/samples.h"

#include "util/count.h"

enum { MAX_POSITIONS = 3 };

struct callgrind {
    struct input *input;
    struct samples *samples;
    GHashTable *files, *functions, *objects; /* what the ids stand for: numbers of strings */
    unsigned position_count, line_column, event_column;
    uint64_t positions[MAX_POSITIONS]; /* of the last cost line, which the next is relative to */
    uint32_t function_file;
    struct site site, callee;
    bool has_events;
    bool is_in_call;   /* the next cost line is a call's */
    bool needs_totals; /* Callgrind itself ends every part with them */
    uint64_t part_cost;
};

static char *skip_blanks(char *at)
{
    return at + strspn(at, " \t");
}

/* `(7) name` defines an id, and `(7)` uses it. Gives the name's number, or NONE. */
static uint32_t read_name(struct callgrind *reader, GHashTable *ids, char *text)
{
    char *at = text = skip_blanks(text);
    uint32_t id;
    if (!scan_text(&at, "(") || !scan_u32(&at, &id) || !scan_text(&at, ")"))
        return samples_string(reader->samples, text);
    at = skip_blanks(at);
    if (*at)
        g_hash_table_insert(ids, GUINT_TO_POINTER(id),
                            GUINT_TO_POINTER(samples_string(reader->samples, at) + 1));
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(ids, GUINT_TO_POINTER(id))) - 1;
    if (number == NONE)
        input_refuse(reader->input, "the id (%u) has not been defined", id);
    return number;
}

static uint32_t read_file(struct callgrind *reader, char *text)
{
    uint32_t file = read_name(reader, reader->files, text);
    return file == NONE || strcmp(reader->samples->strings->pdata[file], "???") == 0 ? NONE : file;
}

/* `f'2` is f inside another call of f, and `f'g` is f as called by g. Other apostrophes are part of
 * the name: `Reader<'a>` in Rust, and `f()::'lambda'()` from clang. */
static const char *find_context(const char *name)
{
    for (const char *mark = name; (mark = strchr(mark, '\'')); mark++) {
        const char *before = mark > name ? mark - 1 : "";
        if (g_ascii_isdigit(mark[1]) || !strchr("<& :", *before))
            return mark;
        if (*before == ':' && strchr(mark + 1, '\''))
            mark = strchr(mark + 1, '\'');
    }
    return NULL;
}

static void read_function(struct callgrind *reader, char *text, struct site *site)
{
    site->symbol = read_name(reader, reader->functions, text);
    site->flags = 0;
    const char *name = site->symbol == NONE ? "" : reader->samples->strings->pdata[site->symbol];
    const char *mark = find_context(name);
    if (!mark)
        return;
    g_autofree char *plain = g_strndup(name, (size_t)(mark - name));
    site->flags = g_ascii_isdigit(mark[1]) ? SITE_REENTERED : 0;
    site->symbol = samples_string(reader->samples, plain);
}

static bool scan_number(char **at, uint64_t *number)
{
    if (!g_str_has_prefix(*at, "0x"))
        return scan_count(at, number);
    *number = g_ascii_strtoull(*at, at, 16);
    return true;
}

/* Moves `positions` on, and gives the line among them, or 0. */
static bool scan_positions(const struct callgrind *reader, char **at, uint64_t *positions,
                           uint32_t *line)
{
    for (unsigned i = 0; i < reader->position_count; i++) {
        *at = skip_blanks(*at);
        char sign = **at;
        uint64_t value = 0;
        *at += sign == '+' || sign == '-' || sign == '*';
        if (sign != '*' && !scan_number(at, &value))
            return false;
        positions[i] = sign == '-'                  ? positions[i] - value
                       : sign == '+' || sign == '*' ? positions[i] + value
                                                    : value;
    }
    uint64_t number = reader->line_column == NONE ? 0 : positions[reader->line_column];
    *line = number <= UINT32_MAX ? (uint32_t)number : 0;
    return true;
}

/* Columns that are left out are 0. */
static bool scan_cost(const struct callgrind *reader, char *at, uint64_t *cost)
{
    *cost = 0;
    for (unsigned column = 0; *(at = skip_blanks(at)); column++) {
        uint64_t value;
        if (!scan_count(&at, &value))
            return false;
        if (column == reader->event_column)
            *cost = value;
    }
    return true;
}

static bool read_cost(struct callgrind *reader, char *at)
{
    uint64_t cost;
    if (!reader->has_events || reader->site.symbol == NONE)
        return input_refuse(reader->input, "a cost comes before the lines events: and fn=");
    if (!scan_positions(reader, &at, reader->positions, &reader->site.line) ||
        !scan_cost(reader, at, &cost))
        return false;
    if (cost && reader->is_in_call) {
        samples_add_call(reader->samples, reader->site, reader->callee, cost);
    } else if (cost) {
        samples_charge(reader->samples, samples_stack(reader->samples, NONE, reader->site), cost);
        count_add(&reader->part_cost, cost);
    }
    if (reader->is_in_call) {
        reader->callee.file = reader->site.file;
        reader->callee.object = reader->site.object;
    }
    reader->is_in_call = false;
    return true;
}

static bool read_call(struct callgrind *reader, char *at)
{
    uint64_t calls, target[MAX_POSITIONS];
    memcpy(target, reader->positions, sizeof target);
    reader->is_in_call = true;
    at = skip_blanks(at);
    return reader->callee.symbol != NONE && scan_count(&at, &calls) &&
           scan_positions(reader, &at, target, &reader->callee.line);
}

static bool read_events(struct callgrind *reader, char *names)
{
    reader->has_events = true;
    reader->event_column = NONE;
    unsigned column = 0;
    for (const char *name; (name = strsep(&names, " \t"));) {
        if (*name && samples_accept_event(reader->samples, name))
            reader->event_column = column;
        column += *name != '\0';
    }
    return column > 0;
}

static bool read_position_names(struct callgrind *reader, char *names)
{
    reader->position_count = 0;
    reader->line_column = NONE;
    for (const char *name; (name = strsep(&names, " \t"));) {
        if (*name && reader->position_count == MAX_POSITIONS)
            return false;
        if (strcmp(name, "line") == 0)
            reader->line_column = reader->position_count;
        reader->position_count += *name != '\0';
    }
    return reader->position_count > 0;
}

static bool read_totals(struct callgrind *reader, char *at)
{
    uint64_t stated;
    if (!scan_cost(reader, at, &stated))
        return false;
    if (stated != reader->part_cost)
        return input_refuse(reader->input,
                            "the total is %" G_GUINT64_FORMAT
                            ", but the costs before it add up to %" G_GUINT64_FORMAT,
                            stated, reader->part_cost);
    reader->part_cost = 0;
    reader->needs_totals = false;
    return true;
}

static bool read_line(struct callgrind *reader, char *at)
{
    if (g_ascii_isdigit(*at) || strchr("+-*", *at))
        return read_cost(reader, at);
    if (reader->is_in_call)
        return input_refuse(reader->input, "calls= is not followed by its cost");
    if (scan_text(&at, "calls="))
        return read_call(reader, at);
    if (scan_text(&at, "events:"))
        return read_events(reader, at);
    if (scan_text(&at, "positions:"))
        return read_position_names(reader, at);
    if (scan_text(&at, "totals:"))
        return read_totals(reader, at);

    if (scan_text(&at, "fl=")) {
        reader->callee.file = reader->site.file = reader->function_file = read_file(reader, at);
    } else if (scan_text(&at, "fi=") || scan_text(&at, "fe=")) {
        reader->callee.file = reader->site.file = read_file(reader, at);
    } else if (scan_text(&at, "fn=")) {
        read_function(reader, at, &reader->site);
        reader->callee.file = reader->site.file = reader->function_file;
    } else if (scan_text(&at, "cfi=") || scan_text(&at, "cfl=")) {
        reader->callee.file = read_file(reader, at);
    } else if (scan_text(&at, "ob=")) {
        reader->callee.object = reader->site.object = read_name(reader, reader->objects, at) + 1;
    } else if (scan_text(&at, "cob=")) {
        reader->callee.object = read_name(reader, reader->objects, at) + 1;
    } else if (scan_text(&at, "cfn=")) {
        read_function(reader, at, &reader->callee);
    } else if (scan_text(&at, "jfi=")) { /* jumps matter only for the ids that they define */
        read_name(reader, reader->files, at);
    } else if (scan_text(&at, "jfn=")) {
        read_name(reader, reader->functions, at);
    } else if (scan_text(&at, "creator: callgrind")) {
        reader->needs_totals = true;
    }
    return true;
}

void callgrind_read(struct input *input, struct samples *samples)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL);
    struct site nowhere = {.symbol = NONE, .file = NONE};
    struct callgrind reader = {.input = input,
                               .samples = samples,
                               .files = files,
                               .functions = functions,
                               .objects = objects,
                               .position_count = 1,
                               .function_file = NONE,
                               .site = nowhere,
                               .callee = nowhere};
    samples->has_only_calls = true;
    for (char *line; (line = input_line(input));)
        if (*line != '#' && !read_line(&reader, skip_blanks(line)))
            input_refuse(input, "this line is not in callgrind's format");
    if (reader.needs_totals || reader.is_in_call)
        input_refuse(input, "the file is truncated: it has no totals: line");
}
