/* The text of `perf script`. A sample is a header, `comm tid [cpu] time: period event:`, with one
 * frame after it on the line, or a stack on indented lines, leaf first. A frame is
 * `address symbol+0xoffset (object)`, and may have a line `file:line` below it. */
#include "measure/readers/samples.h"

struct stack_frame {
    struct site site;
    uint64_t address;
};

struct perf {
    struct input *input;
    struct samples *samples;
    bool is_in_sample, is_wanted;
    bool has_stack;     /* the frames are not the header's */
    bool names_objects; /* some frame has done so */
    uint64_t period;
    VECTOR(struct stack_frame) frames;
};

struct header {
    uint64_t period;
    struct slice event;
    const char *rest;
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

static bool parse_period(struct slice word, uint64_t *period)
{
    char *at = (char *)word.data;
    uint64_t value;
    bool is_number = scan_count(&at, &value) && at == word.data + word.length;
    if (is_number)
        *period = value;
    return is_number;
}

/* A command's name may hold anything, so the time is the landmark. */
static bool parse_header(const char *at, struct header *header)
{
    *header = (struct header){.period = 1, .event = slice_of("samples")};
    struct slice word;
    while ((word = next_word(&at)).length && !is_time(word))
        continue;
    if (word.length == 0)
        return false;
    header->rest = at;
    word = next_word(&at);
    if (parse_period(word, &header->period)) {
        header->rest = at;
        word = next_word(&at);
    }
    if (is_label(word)) {
        header->event = (struct slice){word.data, word.length - 1};
        header->rest = at;
    }
    return true;
}

bool perf_is_header(const char *line)
{
    struct header header;
    return parse_header(line, &header);
}

/* Cuts " (object)" off the end, and gives the object or NULL. It may hold parentheses too. */
static const char *cut_object(char *text)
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

static bool is_generated(const char *object)
{
    return (strstr(object, "/perf-") && g_str_has_suffix(object, ".map")) ||
           strstr(object, "/jitted-");
}

static bool add_frame(struct perf *perf, char *text)
{
    struct stack_frame frame = {.site.file = NONE};
    text += strspn(text, " \t");
    size_t digits = strspn(text, "0123456789abcdef");
    if (digits == 0 || (text[digits] && text[digits] != ' '))
        return false;
    frame.address = g_ascii_strtoull(text, NULL, 16);
    const char *object = cut_object(text);
    if (!object && perf->names_objects && input_line_is_cut(perf->input))
        return input_refuse(perf->input, "the file is truncated: it ends in the middle of a frame");
    perf->names_objects |= object != NULL;
    if (g_strcmp0(object, "inlined") == 0)
        frame.site.flags = SITE_UNQUALIFIED;
    else if (object && is_generated(object))
        frame.site.flags = SITE_GENERATED;

    char *symbol = g_strstrip(text + digits);
    char *offset = g_strrstr(symbol, "+0x");
    if (offset)
        *offset = '\0';
    frame.site.symbol = samples_string(perf->samples, *symbol ? symbol : "[unknown]");
    *vector_push(&perf->frames) = frame;
    return true;
}

/* Where perf knows no line, it writes `??:0` or `object[address]`. */
static void add_source_line(struct perf *perf, char *text)
{
    struct site *site = &vector_last(&perf->frames)->site;
    for (const char *note; (note = cut_object(text));)
        site->flags |= strcmp(note, "inlined") == 0 ? SITE_UNQUALIFIED : 0;
    char *colon = strrchr(text, ':');
    char *number = colon ? colon + 1 : NULL;
    uint32_t line;
    if (!number || !scan_u32(&number, &line) || *number || line == 0)
        return;
    *colon = '\0';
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
        const struct stack_frame *frame = &perf->frames.items[i];
        struct site site = frame->site;
        /* Which of two frames at one address perf marks as inlined depends on its version. */
        if (stack != NONE && frame->address == frame[1].address &&
            ((site.flags | frame[1].site.flags) & SITE_UNQUALIFIED))
            site.flags |= SITE_INLINED;
        stack = samples_stack(perf->samples, stack, site);
    }
    if (stack != NONE)
        samples_charge(perf->samples, stack, perf->period);
    perf->frames.count = 0;
    perf->is_in_sample = perf->has_stack = false;
}

static void begin_sample(struct perf *perf, const struct header *header)
{
    end_sample(perf);
    if (strstr(header->rest, "PERF_RECORD_") ||
        slice_starts_with(header->event, slice_of("PERF_RECORD_")))
        return;
    g_autofree char *event = slice_dup(header->event);
    perf->is_in_sample = true;
    perf->is_wanted = samples_accept_event(perf->samples, event);
    perf->period = header->period;
    if (!add_frame(perf, (char *)header->rest) && input_line_is_cut(perf->input))
        input_refuse(perf->input, "the file is truncated: its last sample has no frame");
}

static bool read_line(struct perf *perf, char *line)
{
    struct header header;
    if (*line != '\t' && parse_header(line, &header)) {
        begin_sample(perf, &header);
        return true;
    }
    size_t indent = strspn(line, " ");
    if (indent == 2 && perf->frames.count > 0) {
        add_source_line(perf, line);
        return true;
    }
    if (!perf->is_in_sample || (indent == 0 && *line != '\t'))
        return false;
    if (!perf->has_stack)
        perf->frames.count = 0;
    perf->has_stack = true;
    return add_frame(perf, line);
}

void perf_read(struct input *input, struct samples *samples)
{
    struct perf perf = {.input = input, .samples = samples};
    for (char *line; (line = input_line(input));)
        if (*line != '#' && !read_line(&perf, line))
            input_refuse(input, "expected a sample or a frame as 'perf script' prints them");
    end_sample(&perf);
    vector_release(&perf.frames);
}
