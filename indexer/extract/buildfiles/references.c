#include "extract/buildfiles/references.h"

#include "extract/scan/record.h"

static const char make_functions[] =
    "abspath addprefix addsuffix and basename call dir error eval file filter filter-out "
    "findstring firstword flavor foreach guile if info intcmp join lastword let notdir or origin "
    "patsubst realpath shell sort strip subst suffix value warning wildcard word wordlist words";

static const char kconfig_functions[] = "shell info warning-if error-if filename lineno";

struct reference_reader {
    struct nesting *nesting;
    const char *end;
    const char *text; /* where the literal text in hand starts */
    bool is_deferred;
    unsigned depth;
};

static bool opens_reference(const char *at, const char *end)
{
    return end - at >= 2 && at[0] == '$' && (at[1] == '(' || at[1] == '{');
}

static char closer_of(char opener)
{
    return opener == '(' ? ')' : '}';
}

const char *reference_end(const char *at, const char *end)
{
    if (!opens_reference(at, end))
        return end - at >= 2 && (at[1] == '$' || g_ascii_isalpha(at[1])) ? at + 2 : at + 1;
    char opener = at[1], closer = closer_of(opener);
    size_t depth = 1;
    for (at += 2; depth && at < end; at++)
        depth += (size_t)((*at == opener) - (*at == closer));
    return at;
}

static struct slice name_at(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && !g_ascii_isspace(*at) && !strchr("$(){}:,=#\\\"'", *at))
        at++;
    return slice_between(start, at);
}

/* $(1), $(@D) and their like have no name. */
static bool is_automatic(struct slice name)
{
    return strchr("@<^*?%+|", *name.data) || strspn(name.data, "0123456789") >= name.length;
}

/* Records a name unless more is pasted onto it, as in $(cmd_$(1)). Returns where to go on. */
static const char *read_name(struct reference_reader *reader, struct slice name, enum access access,
                             enum kind kind)
{
    const char *after = slice_end(name), *next = skip_space(after, reader->end);
    reader->text = name.data;
    if (!name.length || is_automatic(name) || next == reader->end || !strchr(")}:,", *next))
        return name.data;
    struct occurrence *occurrence =
        record_name(reader->nesting->analysis, name, kind ? ROLE_DEF : ROLE_REF, kind);
    occurrence->access = access;
    return reader->text = after;
}

/* Reads the start of a reference: a variable, or a function with any name that it is given. */
static const char *read_head(struct reference_reader *reader, const char *at, bool *opens_scope)
{
    struct analysis *analysis = reader->nesting->analysis;
    struct slice name = name_at(at, reader->end);
    const char *after = at + name.length, *next = skip_space(after, reader->end);
    bool is_kconfig = analysis->language == LANGUAGE_KCONFIG;
    if (is_kconfig ? !is_listed_word(name, kconfig_functions)
                   : next == after || !is_listed_word(name, make_functions))
        return read_name(reader, name, is_kconfig && *after == ',' ? ACCESS_CALL : ACCESS_READ,
                         KIND_UNKNOWN);
    record_keyword(analysis, name);
    struct slice operand = name_at(next, reader->end);
    *opens_scope = is_listed_word(name, "foreach");
    if (*opens_scope) {
        nesting_open_scope(reader->nesting);
        return read_name(reader, operand, 0, KIND_LOCAL);
    }
    if (is_listed_word(name, "call origin flavor value"))
        return read_name(reader, operand, is_listed_word(name, "call") ? ACCESS_CALL : ACCESS_READ,
                         KIND_UNKNOWN);
    return reader->text = next;
}

static const char *read_until(struct reference_reader *reader, const char *at, char opener);

static const char *read_reference(struct reference_reader *reader, const char *at)
{
    struct analysis *analysis = reader->nesting->analysis;
    if (reader->depth == NESTING_DEPTH_MAX) {
        analysis->limit =
            "a reference nested more than " G_STRINGIFY(NESTING_DEPTH_MAX) " deep is only text";
        return reference_end(at, reader->end);
    }
    record_text(analysis, reader->text, at);
    bool opens_scope = false;
    reader->depth++;
    at = read_until(reader, read_head(reader, at + 2, &opens_scope), at[1]);
    reader->depth--;
    if (opens_scope)
        nesting_close_scope(reader->nesting);
    return reader->text = at + (at < reader->end);
}

/* Make needs no brackets around a name of one letter: git$X. In deferred text, $$x is the shell's.
 */
static bool starts_short_reference(const struct reference_reader *reader, const char *at)
{
    return reader->end - at >= 2 && at[0] == '$' && g_ascii_isalpha(at[1]) &&
           reader->nesting->analysis->language == LANGUAGE_MAKE &&
           !(reader->is_deferred && at[-1] == '$');
}

static const char *read_short_reference(struct reference_reader *reader, const char *at)
{
    struct analysis *analysis = reader->nesting->analysis;
    record_text(analysis, reader->text, at);
    record_keyword(analysis, ascii_word_at(at + 1, reader->end));
    record_name(analysis, (struct slice){at + 1, 1}, ROLE_REF, KIND_UNKNOWN)->access = ACCESS_READ;
    return reader->text = at + 2;
}

/* Up to the partner of `opener`, or for 0 to the end. */
static const char *read_until(struct reference_reader *reader, const char *at, char opener)
{
    const char *end = reader->end;
    for (size_t depth = 0; at < end;) {
        if (opens_reference(at, end)) {
            at = read_reference(reader, at);
        } else if (starts_short_reference(reader, at)) {
            at = read_short_reference(reader, at);
        } else if (*at == '$' && !reader->is_deferred) {
            at = reference_end(at, end);
        } else if (opener && *at == closer_of(opener) && depth-- == 0) {
            break;
        } else {
            depth += *at++ == opener;
        }
    }
    record_text(reader->nesting->analysis, reader->text, at);
    return at;
}

void record_expanded(struct nesting *nesting, const char *at, const char *end, bool is_deferred)
{
    read_until(&(struct reference_reader){nesting, end, at, is_deferred, 0}, at, 0);
}
