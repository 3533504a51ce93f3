#include "resolve/resolve.h"

#include "facts/name.h"

enum { MAX_PARAMETERS = 32 };

/* What can be compared of two parameter lists without resolving a name. */
struct written_signature {
    unsigned count;
    unsigned types[MAX_PARAMETERS]; /* BIT of each place in built_in_words; 0 for a named type */
    bool is_open;                   /* a pack, a directive or a macro hides the list */
    bool is_const;
};

enum { WORD_INT, WORD_SHORT, WORD_LONG, WORD_UNSIGNED, WORD_CHAR, WORD_DOUBLE, WORD_VOID };
static const char *const built_in_words[] = {"int",    "short", "long",  "unsigned", "char",
                                             "double", "void",  "float", "bool"};

static unsigned built_in_bit(struct slice word)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(built_in_words); i++)
        if (slice_equal(word, slice_of(built_in_words[i])))
            return BIT(i);
    return 0;
}

/* `unsigned` is `unsigned int`, and `long int` is `long`. */
static unsigned without_implied_int(unsigned type)
{
    return type == BIT(WORD_INT) ? type : type & ~BIT(WORD_INT);
}

/* The next word or sign, past blanks and comments; empty at the end. */
static struct slice next_token(struct slice *text)
{
    const char *at = text->data, *end = at + text->length;
    for (;;) {
        while (at < end && g_ascii_isspace(*at))
            at++;
        if (end - at < 2 || *at != '/' || (at[1] != '*' && at[1] != '/'))
            break;
        const char *closer = at[1] == '*' ? "*/" : "\n";
        const char *found = memmem(at + 2, (size_t)(end - at) - 2, closer, strlen(closer));
        at = found ? found + strlen(closer) : end;
    }
    const char *start = at;
    while (at < end && is_name_byte(*at))
        at++;
    at += at == start && at < end;
    *text = (struct slice){at, (size_t)(end - at)};
    return (struct slice){start, (size_t)(at - start)};
}

static bool looks_like_macro(struct slice word)
{
    for (size_t i = 0; i < word.length; i++)
        if (!g_ascii_isupper(word.data[i]) && word.data[i] != '_')
            return false;
    return word.length > 2;
}

/* `text` starts just past the opening parenthesis. */
static struct written_signature read_signature(struct slice text)
{
    struct written_signature signature = {0};
    unsigned type = 0, tokens = 0;
    for (int depth = 0;;) {
        struct slice token = next_token(&text);
        if (token.length == 0 || signature.count == MAX_PARAMETERS)
            return (struct written_signature){.is_open = true};
        char sign = token.data[0];
        if (depth == 0 && (sign == ',' || sign == ')')) {
            if (tokens > (type == BIT(WORD_VOID)))
                signature.types[signature.count++] = without_implied_int(type);
            type = tokens = 0;
            if (sign == ')')
                break;
            continue;
        }
        tokens++;
        depth += (sign == '(' || sign == '<' || sign == '{') -
                 (sign == ')' || sign == '>' || sign == '}');
        if (depth < 0 || sign == '.' || sign == '#' || sign == '"' || looks_like_macro(token))
            return (struct written_signature){.is_open = true};
        type |= depth == 0 ? built_in_bit(token) : 0;
    }
    signature.is_const = slice_equal(next_token(&text), slice_of("const"));
    return signature;
}

static bool fits_parameters(const struct linker_symbol *symbol, struct source *source,
                            const struct hit *hit)
{
    struct slice text = source_text(source);
    size_t start = MIN(text.length, (size_t)hit->offset + hit->length);
    text = (struct slice){text.data + start, text.length - start};
    if (!slice_equal(next_token(&text), slice_of("(")))
        return true;
    g_autofree char *list = g_strconcat(symbol->parameters, ")", NULL);
    struct written_signature written = read_signature(text),
                             compiled = read_signature(slice_of(list));
    if (written.is_open || compiled.is_open)
        return true;
    if (written.count != compiled.count || written.is_const != symbol->is_const)
        return false;
    for (unsigned i = 0; i < written.count; i++)
        if (written.types[i] && written.types[i] != compiled.types[i])
            return false;
    return true;
}

/* Whether the parts of `written` are among those of `full`, in order, and both end alike. */
static bool leaves_parts_out(const char *written, const char *full)
{
    g_auto(GStrv) some = g_strsplit(written, "::", -1);
    g_auto(GStrv) all = g_strsplit(full, "::", -1);
    guint left = g_strv_length(some), count = g_strv_length(all);
    if (left == 0 || count == 0 || strcmp(some[left - 1], all[count - 1]) != 0)
        return false;
    while (left > 0 && count > 0)
        left -= strcmp(some[left - 1], all[--count]) == 0;
    return left == 0;
}

enum symbol_fit symbol_fit(const struct linker_symbol *symbol, struct source *source,
                           const struct hit *hit)
{
    if (hit->kind == KIND_MACRO || hit->binding != NONE ||
        (symbol->parameters && hit->kind != KIND_FUNCTION))
        return FIT_NONE;
    g_autoptr(GString) written = g_string_new(NULL);
    source_qualified_name(source, hit, written);
    g_string_truncate(written, written->len - MIN(written->len, hit->name.length + 2));
    bool is_exact = strcmp(written->str, symbol->name.qualifier) == 0;
    if ((!is_exact && !leaves_parts_out(written->str, symbol->name.qualifier)) ||
        (symbol->parameters && !fits_parameters(symbol, source, hit)))
        return FIT_NONE;
    return is_exact ? FIT_EXACTLY : FIT_PARTLY;
}
