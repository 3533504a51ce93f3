/* The occurrence that a user points at. */
#include "facts/name.h"
#include "resolve/selector_parts.h"

/* The innermost hit that covers an offset, or NULL. */
static const struct hit *hit_covering(const hit_vector *hits, uint32_t offset)
{
    const struct hit *implicit = NULL;
    for (size_t i = hits->count; i-- > 0;) {
        const struct hit *hit = &hits->items[i];
        if (hit->offset > offset || offset - hit->offset >= hit->length)
            continue;
        if (!hit->is_implicit)
            return hit;
        implicit = hit;
    }
    return implicit;
}

/* What a line is about: the first name that it defines outside a function, or else the only one
 * that it declares, calls or has at all. Sets `*is_ambiguous` if it has several. */
static const struct hit *hit_of_line(const hit_vector *hits, struct line line, bool *is_ambiguous)
{
    enum { NOT_LOCAL, DECLARED, CALLED, ANY };
    for (int wanted = NOT_LOCAL; wanted <= ANY && !*is_ambiguous; wanted++) {
        const struct hit *found = NULL;
        VECTOR_FOREACH_BETWEEN (struct hit, hit, hits, offset, line.offset,
                                line.offset + line.text.length) {
            bool declares = hit->role != ROLE_REF || hit->heads_function;
            if (hit->is_implicit ||
                (wanted <= DECLARED ? !declares
                                    : wanted == CALLED && !(hit->access & ACCESS_CALL)) ||
                (wanted == NOT_LOCAL && hit->binding != NONE))
                continue;
            *is_ambiguous |= found && wanted != NOT_LOCAL && !slice_equal(found->name, hit->name);
            found = found ? found : hit;
        }
        if (found && !*is_ambiguous)
            return found;
    }
    return NULL;
}

/* Such as "5 for a, 9 for b". The caller owns it. */
static char *columns_of(const hit_vector *hits, struct line line)
{
    enum { NAMED_MAX = 12 };
    GString *text = g_string_new(NULL);
    size_t count = 0;
    VECTOR_FOREACH_BETWEEN (struct hit, hit, hits, offset, line.offset,
                            line.offset + line.text.length)
        if (!hit->is_implicit && count++ < NAMED_MAX)
            g_string_append_printf(text, "%s%u for %.*s", text->len ? ", " : "",
                                   hit->offset - line.offset + 1, (int)hit->name.length,
                                   hit->name.data);
    return g_string_free(g_string_append(text, count > NAMED_MAX ? ", ..." : ""), FALSE);
}

/* The run of name bytes that holds an offset of a line. */
static struct slice word_around(struct line line, uint32_t offset)
{
    size_t start = MIN(offset - line.offset, line.text.length), end = start;
    while (end < line.text.length && is_name_byte(line.text.data[end]))
        end++;
    while (end > start && start > 0 && is_name_byte(line.text.data[start - 1]))
        start--;
    return (struct slice){line.text.data + start, end - start};
}

const struct hit *hit_at_location(struct source *source, struct location at, hit_vector *hits,
                                  GError **error)
{
    struct line line = at.line ? source_line(source, at.line) : source_line_at(source, at.offset);
    uint32_t offset = at.line ? line.offset + at.column - 1 : at.offset;
    struct slice word = at.line && !at.column ? (struct slice){0} : word_around(line, offset);
    bool is_ambiguous = false;
    /* Decoding one name is much quicker than decoding all. */
    if (word.length)
        source_hits_of(source, word, hits);
    const struct hit *hit = hit_covering(hits, offset);
    if ((!hit || hit->is_implicit) && line.number && at.column <= line.text.length) {
        source_hits(source, hits);
        hit = at.line && !at.column ? hit_of_line(hits, line, &is_ambiguous)
                                    : hit_covering(hits, offset);
    }
    if (!source_check(source, error))
        return NULL;
    g_autofree char *choices = is_ambiguous ? columns_of(hits, line) : NULL;
    if (is_ambiguous)
        (void)fail(error, ERROR_INVALID, "%s:%u has several names; add the column of one: %s",
                   at.path, at.line, choices);
    else if (!hit && !at.column)
        (void)fail(error, ERROR_INVALID, "there is no name at %s:%u", at.path, at.line);
    else if (!hit)
        (void)fail(error, ERROR_INVALID, "there is no name at %s:%u:%u", at.path, at.line,
                   at.column);
    return hit;
}
