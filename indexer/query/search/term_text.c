/* Terms that only reading can confirm, among the files that trigrams pick: literals, regular
 * expressions, phrases, numbers, and words with punctuation. */
#include "facts/name.h"
#include "query/search/term.h"
#include "snapshot/overlay.h"

/* Between two words: any punctuation, line ends, and escapes such as \n. */
#define WORD_GAP_END "(?:(?<=\\\\)[nrt]\\W*)*"

/* Around a sign: blanks, a line end with the mark that continues a comment, an escape, or the end
 * of one string literal and the start of the next. */
#define SIGN_GAP                                                   \
    "(?:\\h++|[\\r\\n]\\s*+(?:\\*|//[/!]?+|#)?\?|\\\\[nrt\\r\\n]|" \
    "[\"'][\\s\\\\+]*+(?:u8|[LuUf])?[\"'])*"

static char *phrase_expression(const char *phrase)
{
    GString *expression = g_string_new(NULL);
    bool follows_word = false, follows_unspaced = false;
    for (const char *at = phrase; *at;) {
        if (g_ascii_isspace(*at)) {
            at++;
            continue;
        }
        size_t word = word_length(at);
        bool is_unspaced = is_unspaced_at(at);
        if (word && follows_word)
            g_string_append(expression, is_unspaced || follows_unspaced ? "\\W*" WORD_GAP_END
                                                                        : "\\W+" WORD_GAP_END);
        else if (expression->len)
            g_string_append(expression, SIGN_GAP);
        else if (word && !is_unspaced)
            g_string_append(expression, WORD_START);
        struct slice token = {at, word ? word : 1};
        while (!word && (at[token.length] & 0xc0) == 0x80)
            token.length++;
        regex_append_literal(expression, token);
        at += token.length;
        follows_word = word > 0;
        follows_unspaced = is_unspaced_before(phrase, at);
    }
    return g_string_free(
        g_string_append(expression, follows_word && !follows_unspaced ? NO_LETTER_AFTER : ""),
        FALSE);
}

/* As it is written, but a word at either end must be whole. */
static char *token_expression(const struct clause *clause)
{
    g_autofree char *inside = clause_expression(clause, "\\w");
    const char *text = clause->text;
    const char *end = text + strlen(text);
    bool starts_word = is_name_byte(*text) && !is_unspaced_at(text);
    bool ends_word = is_name_byte(end[-1]) && !is_unspaced_before(text, end);
    return g_strconcat(starts_word ? NO_LETTER_BEFORE : "", inside,
                       ends_word ? NO_LETTER_AFTER : "", NULL);
}

static bool prepare(struct term *term, struct search_place *fault, GError **error)
{
    const struct clause *clause = term->clause;
    bool is_phrase = clause->field == SEARCH_FULL && clause->form == FORM_QUOTED;
    g_autofree char *expression = is_phrase                      ? phrase_expression(clause->text)
                                  : clause->field == SEARCH_FULL ? token_expression(clause)
                                                                 : clause_expression(clause, "");
    if (!*expression)
        return fail_at(fault, clause->place, error, "there is nothing to search for here");
    unsigned flags =
        (term->ignores_case ? GREP_IGNORE_CASE : 0) | (is_phrase ? GREP_ACROSS_LINES : 0);
    size_t offset;
    term->grep = grep_new(expression, flags, &offset, error);
    if (!term->grep) {
        *fault = clause->place;
        fault->start += clause->form == FORM_REGEX ? offset : 0;
    }
    return term->grep != NULL;
}

static bool judge(struct term *term, const uint8_t *within G_GNUC_UNUSED, GError **error)
{
    const struct catalogue *catalogue = term->context->catalogue;
    g_autoptr(id_vector) contents = NULL;
    if (!search_context_is_late(term->context) &&
        !grep_contents(term->grep, term->context->snapshot, &contents, error))
        return false;
    if (!contents)
        term_leave_open(term);
    for (size_t i = 0; contents && i < contents->count; i++)
        FOREACH_FILE_WITH (number, catalogue, contents->items[i])
            term->verdicts[number] = VERDICT_MAYBE;
    g_autoptr(file_vector) changed = snapshot_overlay_files(term->context->snapshot);
    VECTOR_FOREACH (const struct indexed_file, file, changed)
        FOREACH_FILE_WITH (number, catalogue, file->content)
            term->verdicts[number] = VERDICT_MAYBE;
    return true;
}

const struct term_type text_term = {.prepare = prepare, .judge = judge, .find = term_grep};
