/* The text of `perf script`. A sample is a header, `comm tid [cpu] time: period event:`, with one
 * frame after it on the line, or a stack on indented lines, leaf first. Any field of the header may
 * be missing. A frame is `address symbol+0xoffset (object)`, and may have `file:line` below it. */
#include "measure/readers/frame_label.h"

/* The columns that perf gives these fields, with the blank before an address. */
enum { ADDRESS_WIDTH = 17, PERIOD_WIDTH = 10 };

#define HEX_DIGITS "0123456789abcdef"
#define FIRST_KERNEL_ADDRESS UINT64_C(0xffff000000000000)

struct stack_frame {
    struct site site;
    uint64_t address;
};

struct perf {
    struct input *input;
    struct samples *samples;
    bool is_in_sample, is_wanted;
    bool is_in_record;                          /* of a --show-*-events option */
    bool has_stack;                             /* the frames are not the header's */
    bool has_headers, has_times, names_objects; /* in the lines so far */
    uint64_t period;
    VECTOR(struct stack_frame) frames;
};

struct header {
    uint64_t period;
    struct slice event;
    const char *frame;
};

static struct slice next_word(const char **at)
{
    const char *start = *at + strspn(*at, " \t");
    *at = start + strcspn(start, " \t");
    return (struct slice){start, (size_t)(*at - start)};
}

static bool is_label(struct slice word)
{
    return word.length > 1 && word.data[word.length - 1] == ':';
}

static bool is_time(struct slice word)
{
    return is_label(word) && strspn(word.data, "0123456789.") == word.length - 1 &&
           memchr(word.data, '.', word.length);
}

static bool parse_number(struct slice word, uint64_t *number)
{
    char *at = (char *)word.data;
    uint64_t value;
    bool is_number = scan_count(&at, &value) && at == word.data + word.length;
    if (is_number)
        *number = value;
    return is_number;
}

/* The start of the next field that holds an address, or NULL. Only its width tells it from a name
 * such as `cc1`, or from a count. */
static const char *next_address(const char **at)
{
    for (;;) {
        const char *field = *at;
        struct slice word = next_word(at);
        if (word.length == 0)
            return NULL;
        if (*at - field >= ADDRESS_WIDTH && strspn(word.data, HEX_DIGITS) == word.length)
            return field;
    }
}

/* With the field `addr`, the address of the data comes before that of the code. */
static const char *last_address(const char *at)
{
    const char *last = at;
    for (const char *field; (field = next_address(&at));)
        last = field;
    return last;
}

/* A command's name may hold anything, so the time is the landmark. */
static bool parse_timed_header(const char *at, struct header *header)
{
    *header = (struct header){.period = 1, .event = slice_of("samples")};
    struct slice word;
    while ((word = next_word(&at)).length && !is_time(word))
        continue;
    if (word.length == 0)
        return false;
    const char *rest = at;
    word = next_word(&at);
    if (at - rest < ADDRESS_WIDTH && parse_number(word, &header->period)) {
        rest = at;
        word = next_word(&at);
    }
    if (is_label(word)) {
        header->event = (struct slice){word.data, word.length - 1};
        rest = at;
    }
    header->frame = last_address(rest);
    return true;
}

/* Here the period is told from a thread's id by its width, or by coming after that. */
static struct header parse_timeless_header(const char *line)
{
    const char *after_address = line, *end = next_address(&after_address);
    end = end ? end : line + strlen(line);
    struct header header = {1, slice_of("samples"), last_address(end)};
    bool follows_number = false;
    for (const char *at = line; at < end;) {
        const char *field = at;
        struct slice word = next_word(&at);
        uint64_t number;
        bool is_number = parse_number(word, &number);
        if (is_number && (at - field >= PERIOD_WIDTH || (follows_number && at < end)))
            header.period = number;
        if (is_label(word) && (at >= end || follows_number))
            header.event = (struct slice){word.data, word.length - 1};
        follows_number = is_number;
    }
    return header;
}

static bool is_stack_line(const char *line)
{
    return line && *line == '\t' && next_address(&line);
}

bool perf_starts_with(const char *first, const char *second)
{
    struct header header;
    return parse_timed_header(first, &header) || is_stack_line(second) ||
           strstr(first, "PERF_RECORD_") || (!folded_is_stack(first) && next_address(&first));
}

static bool is_generated(const char *object)
{
    return (strstr(object, "/perf-") && g_str_has_suffix(object, ".map")) ||
           strstr(object, "/jitted-");
}

static bool add_frame(struct perf *perf, char *text)
{
    struct stack_frame frame = {.site.file = NONE};
    text += strspn(text, " \t");
    size_t digits = strspn(text, HEX_DIGITS);
    if (digits == 0 || (text[digits] && text[digits] != ' '))
        return false;
    frame.address = g_ascii_strtoull(text, NULL, 16);
    const char *object = cut_parenthesis(text);
    if (!object && perf->names_objects && input_line_is_cut(perf->input))
        return input_refuse(perf->input, "the file is truncated: it ends in the middle of a frame");
    perf->names_objects |= object != NULL;
    if (!object && frame.address >= FIRST_KERNEL_ADDRESS)
        object = KERNEL_OBJECT;
    if (g_strcmp0(object, "inlined") == 0)
        frame.site.flags = SITE_UNQUALIFIED;
    else if (object && is_generated(object))
        frame.site.flags = SITE_GENERATED;
    else if (object)
        frame.site.object = samples_string(perf->samples, object) + 1;

    char *symbol = g_strstrip(text + digits);
    char *offset = g_strrstr(symbol, "+0x");
    if (offset)
        *offset = '\0';
    if (frame.site.flags == SITE_GENERATED || !perf->names_objects)
        frame_label_read(perf->samples, symbol, &frame.site);
    else
        frame.site.symbol = samples_string(perf->samples, *symbol ? symbol : "[unknown]");
    *vector_push(&perf->frames) = frame;
    return true;
}

/* Where perf knows no line, it writes `??:0` or `object[address]`. */
static void add_source_line(struct perf *perf, char *text)
{
    struct site *site = &vector_last(&perf->frames)->site;
    for (const char *note; (note = cut_parenthesis(text));)
        site->flags |= strcmp(note, "inlined") == 0 ? SITE_UNQUALIFIED : 0;
    uint32_t line = cut_line_number(text);
    if (line == 0 || (site->flags & SITE_SCRIPT))
        return;
    site->file = samples_string(perf->samples, g_strchug(text));
    site->line = line;
}

static void end_sample(struct perf *perf)
{
    if (perf->is_in_sample && perf->frames.count == 0)
        *vector_push(&perf->frames) = (struct stack_frame){
            .site = {samples_string(perf->samples, "[unknown]"), .file = NONE}};
    uint32_t stack = NONE;
    for (size_t i = perf->frames.count; perf->is_wanted && i-- > 0;) {
        struct stack_frame *frame = &perf->frames.items[i];
        /* Which of two frames at one address perf marks as inlined depends on its version. */
        if (stack != NONE && frame->address == frame[1].address &&
            ((frame->site.flags | frame[1].site.flags) & SITE_UNQUALIFIED)) {
            frame->site.flags |= SITE_INLINED;
            frame->site.object = frame->site.object ? frame->site.object : frame[1].site.object;
        }
        stack = samples_stack(perf->samples, stack, frame->site);
    }
    if (stack != NONE)
        samples_charge(perf->samples, stack, perf->period);
    perf->frames.count = 0;
    perf->is_in_sample = perf->is_in_record = perf->has_stack = false;
}

/* Each kind of core of a hybrid processor counts `cycles:P` under a name of its own, such as
 * `cpu_atom/cycles/P`. They are one event, unless one of those names was asked for. */
static char *event_name(const struct samples *samples, struct slice event)
{
    char *name = slice_dup(event);
    bool is_of_core = g_str_has_prefix(name, "cpu_") || g_str_has_prefix(name, "armv") ||
                      g_str_has_prefix(name, "apple_");
    char *open = is_of_core ? strchr(name, '/') : NULL, *close = strrchr(name, '/');
    if (!open || open == close || (samples->wanted_event && strchr(samples->wanted_event, '/')))
        return name;
    *close = close[1] ? ':' : '\0';
    return memmove(name, open + 1, strlen(open + 1) + 1);
}

static void begin_sample(struct perf *perf, struct header header)
{
    end_sample(perf);
    g_autofree char *event = event_name(perf->samples, header.event);
    perf->is_in_sample = true;
    perf->is_wanted = samples_accept_event(perf->samples, event);
    perf->period = header.period;
    if (!add_frame(perf, (char *)header.frame) && input_line_is_cut(perf->input))
        input_refuse(perf->input, "the file is truncated: its last sample has no frame");
}

/* The instruction and the registers follow a sample's last field, on whichever line that is. */
static void cut_machine_state(char *line)
{
    static const char *const fields[] = {" ilen: ", " insn: ", " ABI:"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        char *field = strstr(line, fields[i]);
        if (field) {
            *field = '\0';
            g_strchomp(line);
        }
    }
}

static bool is_source_line(const struct perf *perf, const char *line)
{
    bool may_be_header = !perf->has_times && (next_address(&(const char *){line}) ||
                                              !strpbrk(line, ":[") || g_str_has_suffix(line, ":"));
    return strspn(line, " ") == 2 && perf->frames.count > 0 && !may_be_header;
}

static bool read_stack_line(struct perf *perf, char *line)
{
    /* With no field in the header, its line is blank. */
    if (!perf->has_headers && (!perf->is_in_sample || input_follows_blank(perf->input)))
        begin_sample(perf, parse_timeless_header(""));
    if (!perf->has_stack)
        perf->frames.count = 0;
    perf->has_stack = true;
    return perf->is_in_sample && add_frame(perf, line);
}

static bool read_line(struct perf *perf, char *line)
{
    struct header header;
    if (*line == '\t')
        return perf->is_in_record || read_stack_line(perf, line);
    if (strstr(line, "PERF_RECORD_")) {
        end_sample(perf);
        perf->is_in_record = true;
    } else if (parse_timed_header(line, &header)) {
        perf->has_headers = perf->has_times = true;
        begin_sample(perf, header);
    } else if (is_source_line(perf, line)) {
        add_source_line(perf, line);
    } else if (!perf->has_times) {
        perf->has_headers = true;
        begin_sample(perf, parse_timeless_header(line));
    } else {
        return *line == ' ' && (perf->is_in_record || read_stack_line(perf, line));
    }
    return true;
}

void perf_read_comment(struct samples *samples, const char *line)
{
    if (!samples->machine && g_str_has_prefix(line, "# arch : "))
        samples->machine = g_strstrip(g_strdup(line + strlen("# arch : ")));
}

void perf_read(struct input *input, struct samples *samples)
{
    struct perf perf = {.input = input, .samples = samples};
    for (char *line; (line = input_line(input));) {
        perf_read_comment(samples, line);
        cut_machine_state(line);
        bool is_source_code = *line == '|';
        if (*line && *line != '#' && !is_source_code && !read_line(&perf, line))
            input_refuse(input, "expected a sample or a frame as 'perf script' prints them");
    }
    if (input_ends_in_indent(input))
        input_refuse(input, "the file is truncated: it ends in the middle of a frame");
    end_sample(&perf);
    vector_release(&perf.frames);
}
