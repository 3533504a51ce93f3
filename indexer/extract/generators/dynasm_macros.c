#include "extract/generators/dynasm.h"

enum {
    MADE_NAMES_MAX = 16,          /* of one statement */
    EXPANDED_BYTES_MIN = 1 << 20, /* of a file; a larger one may expand to a multiple of its size */
    EXPANDED_PER_BYTE = 16,
    STATEMENT_COST = 16, /* in bytes, besides its text */
};
#define EXPANSION_DEPTH_MAX 32

/* A statement, cut at its first blank and at the commas outside brackets. */
struct parts {
    struct slice name;
    struct slice operands[DYNASM_OPERANDS_MAX];
    size_t count;
};

struct dynasm_macro {
    struct parts head;
    VECTOR(struct slice) body;
};

struct dynasm_macros {
    struct analysis *analysis;
    GHashTable *by_key; /* the latest of each name and count of parameters */
    struct dynasm_macro *open;
    struct parts use; /* the statement in the text that is being expanded */
    VECTOR(struct dynasm_made_name) made;
    int64_t budget;
};

static struct parts split(struct slice statement)
{
    statement = trimmed(statement.data, slice_end(statement));
    const char *at = statement.data, *end = at + statement.length;
    while (at < end && !g_ascii_isspace(*at) && *at != ',')
        at++;
    struct parts parts = {.name = trimmed(statement.data, at)};
    for (int depth = 0; at < end && parts.count < DYNASM_OPERANDS_MAX;) {
        const char *start = at;
        for (; at < end && (*at != ',' || depth > 0); at++)
            depth +=
                (*at == '(' || *at == '[' || *at == '{') - (*at == ')' || *at == ']' || *at == '}');
        struct slice operand = trimmed(start, at);
        if (operand.length)
            parts.operands[parts.count++] = operand;
        at += at < end;
    }
    return parts;
}

static char *key_of(const struct parts *parts)
{
    return g_strdup_printf("%zu %.*s", parts->count, (int)parts->name.length, parts->name.data);
}

static void macro_free(void *data)
{
    struct dynasm_macro *macro = data;
    vector_release(&macro->body);
    g_free(macro);
}

static void clear_made_names(struct dynasm_macros *macros)
{
    VECTOR_FOREACH (struct dynasm_made_name, made, &macros->made)
        g_free(made->name);
    macros->made.count = 0;
}

struct dynasm_macros *dynasm_macros_new(struct analysis *analysis)
{
    struct dynasm_macros *macros = g_new0(struct dynasm_macros, 1);
    macros->analysis = analysis;
    macros->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, macro_free);
    macros->budget = EXPANDED_BYTES_MIN + EXPANDED_PER_BYTE * (int64_t)analysis->text.length;
    return macros;
}

void dynasm_macros_free(struct dynasm_macros *macros)
{
    clear_made_names(macros);
    vector_release(&macros->made);
    g_hash_table_unref(macros->by_key);
    g_free(macros);
}

void dynasm_macros_open(struct dynasm_macros *macros, struct slice head)
{
    macros->open = g_new0(struct dynasm_macro, 1);
    macros->open->head = split(head);
    g_hash_table_insert(macros->by_key, key_of(&macros->open->head), macros->open);
}

void dynasm_macros_add(struct dynasm_macros *macros, struct slice statement)
{
    *vector_push(&macros->open->body) = statement;
}

/* Puts arguments in the place of parameters, and pastes `a .. b`. */
static void substitute(struct dynasm_macros *macros, struct slice statement,
                       const struct parts *head, const struct parts *use, GString *out)
{
    g_string_truncate(out, 0);
    macros->budget -= STATEMENT_COST + (int64_t)statement.length;
    const char *end = slice_end(statement);
    for (const char *at = statement.data; at < end && macros->budget > 0;) {
        if (end - at >= 2 && at[0] == '.' && at[1] == '.') {
            while (out->len && g_ascii_isspace(out->str[out->len - 1]))
                g_string_truncate(out, out->len - 1);
            at = trimmed(at + 2, end).data;
            continue;
        }
        struct slice word = {at, MAX((size_t)(skip_ascii_word(at, end) - at), 1)};
        at += word.length;
        size_t i = 0;
        while (i < head->count && !slice_equal(word, head->operands[i]))
            i++;
        word = i < head->count ? use->operands[i] : word;
        append_slice(out, word);
        macros->budget -= (int64_t)word.length;
    }
}

/* Keeps the name at `at` with the longest argument that is part of it, if any is. */
static void add_made_name(struct dynasm_macros *macros, const char *at, const char *end,
                          bool is_label)
{
    struct slice name = ascii_word_at(at, end);
    struct slice origin = {0};
    for (size_t i = 0; i < macros->use.count; i++) {
        struct slice argument = macros->use.operands[i];
        if (argument.length > origin.length && is_ascii_letter(*argument.data) &&
            (is_label ? memmem(name.data, name.length, argument.data, argument.length) != NULL
                      : slice_equal(name, argument)))
            origin = argument;
    }
    bool is_known = false;
    VECTOR_FOREACH (const struct dynasm_made_name, earlier, &macros->made)
        is_known |= earlier->is_label == is_label && slice_equal(slice_of(earlier->name), name);
    if (!origin.length || is_known)
        return;
    if (macros->made.count == MADE_NAMES_MAX)
        macros->analysis->limit = "a macro makes too many labels; the last are not defined";
    else
        *vector_push(&macros->made) =
            (struct dynasm_made_name){slice_dup(name), origin.data, is_label};
}

/* Whether a test is known to fail, as `"a" == "b"` is once arguments stand in it. */
static bool is_false(struct slice test)
{
    g_autofree char *text = slice_dup(test);
    g_auto(GStrv) pieces = g_strsplit(text, "\"", 6);
    if (g_strv_length(pieces) != 5 || *pieces[0] || *pieces[4])
        return false;
    const char *comparison = g_strstrip(pieces[2]);
    return strcmp(comparison, strcmp(pieces[1], pieces[3]) == 0 ? "~=" : "==") == 0;
}

/* `skipped` counts the open .if from the one whose arm is known to be left out. */
static void follow_condition(const struct parts *statement, size_t *skipped)
{
    if (slice_equal(statement->name, slice_of(".if")))
        *skipped += *skipped || (statement->count == 1 && is_false(statement->operands[0]));
    else if (slice_equal(statement->name, slice_of(".endif")))
        *skipped -= *skipped > 0;
    else if (*skipped == 1 && is_listed_word(statement->name, ".else .elif"))
        *skipped = 0;
}

static void expand(struct dynasm_macros *macros, const struct parts *use, unsigned depth)
{
    g_autofree char *key = use->count ? key_of(use) : NULL;
    const struct dynasm_macro *macro = key ? g_hash_table_lookup(macros->by_key, key) : NULL;
    if (!macro)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    size_t skipped = 0;
    VECTOR_FOREACH (const struct slice, statement, &macro->body) {
        substitute(macros, *statement, &macro->head, use, text);
        if (macros->budget <= 0 || depth == EXPANSION_DEPTH_MAX) {
            macros->analysis->limit = "macros expand too far, or nest more than " G_STRINGIFY(
                EXPANSION_DEPTH_MAX) " deep; the labels that they make are not defined";
            return;
        }
        struct parts parts = split(slice_of_string(text));
        follow_condition(&parts, &skipped);
        if (skipped)
            continue;
        const char *end = text->str + text->len;
        const char *external = strstr(text->str, "extern ");
        if (g_str_has_prefix(text->str, "->") && end[-1] == ':')
            add_made_name(macros, text->str + strlen("->"), end, true);
        else if (external)
            add_made_name(macros, trimmed(external + strlen("extern "), end).data, end, false);
        expand(macros, &parts, depth + 1);
    }
}

const struct dynasm_made_name *dynasm_macros_expand(struct dynasm_macros *macros,
                                                    struct slice statement, size_t *count)
{
    clear_made_names(macros);
    macros->use = split(statement);
    expand(macros, &macros->use, 0);
    /* Where a call goes through a register, only the macro's name tells that it is one. */
    struct slice name = macros->use.name;
    if (macros->use.count == 1 && slice_starts_with(name, slice_of("call_"))) {
        struct slice callee = macros->use.operands[0];
        add_made_name(macros, callee.data, slice_end(callee), false);
    }
    *count = macros->made.count;
    return macros->made.items;
}
