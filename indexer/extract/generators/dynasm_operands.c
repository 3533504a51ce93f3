/* An operand mixes registers, the names that DynASM defines and expressions of C. It is given to
 * the parser as one expression, in which all but the names of C are plain values. */
#include "extract/asm/words.h"
#include "extract/generators/dynasm.h"
#include "extract/scan/keywords.h"

struct operands {
    struct dynasm *dynasm;
    const char *end;
    enum access access;
    bool may_hold_instructions;
    enum { NEXT_ANY, NEXT_MEMBER, NEXT_LABEL, NEXT_EXTERN } next;
};

struct dynasm_word *dynasm_word(struct dynasm *dynasm, uint32_t word)
{
    while (dynasm->words.count <= word)
        *vector_push(&dynasm->words) = (struct dynasm_word){0};
    return &dynasm->words.items[word];
}

/* The parameters of earlier macros lie before this one, and so need no clearing. */
static bool is_parameter(struct dynasm *dynasm, uint32_t word)
{
    return dynasm->macro != NONE && dynasm_word(dynasm, word)->parameter >=
                                        dynasm->analysis->regions.items[dynasm->macro].start;
}

bool dynasm_bind(struct dynasm *dynasm, struct occurrence *name)
{
    if (!is_parameter(dynasm, name->word))
        return false;
    name->kind = KIND_ARGUMENT;
    name->binding = dynasm_word(dynasm, name->word)->parameter;
    return true;
}

static struct token *add_token(struct dynasm *dynasm, const char *start, enum token_kind kind)
{
    token_vector *code = &dynasm->directives->scan->code;
    *vector_push(code) = (struct token){
        .offset = offset_in(dynasm->analysis, start),
        .length = (uint16_t)MIN(dynasm->lexer->at - start, UINT16_MAX),
        .kind = kind,
    };
    return vector_last(code);
}

static bool is_assembler_word(const struct operands *operands, struct slice word)
{
    if (is_listed_word(word, "byte word aword oword yword tword Rb Rw Rd Rq Ra Rf Rx Rm Ry "
                             "mi pl cc vs vc hi ls"))
        return true;
    enum operation operation =
        g_ascii_islower(*word.data) ? assembly_word_operation(word, false) : OP_UNKNOWN;
    return operation == OP_REGISTER || operation == OP_MODIFIER ||
           (operands->may_hold_instructions && operation_is_instruction(operation));
}

/* Whether the name from `start` to `end` is a piece of `a .. b`. */
static bool is_pasted(const char *start, const char *end)
{
    /* A bar precedes every statement. */
    while (start[-1] == ' ')
        start--;
    end += strspn(end, " ");
    return (start[-1] == '.' && start[-2] == '.') || (end[0] == '.' && end[1] == '.');
}

static void read_word(struct operands *operands, const char *end)
{
    struct dynasm *dynasm = operands->dynasm;
    struct lexer *lexer = dynasm->lexer;
    const char *start = lexer->at;
    struct slice text = slice_between(start, end);
    uint32_t word = word_table_intern(&dynasm->analysis->words, text);
    struct dynasm_word known = *dynasm_word(dynasm, word);
    enum token_kind keyword = dynasm->analysis->words.words.items[word].keyword;
    keyword = keyword & KEYWORD_CXX_ONLY ? TOKEN_END : keyword;
    bool is_symbol = operands->next == NEXT_LABEL || operands->next == NEXT_EXTERN;
    enum token_kind kind = TOKEN_VALUE;

    if (is_parameter(dynasm, word)) {
        dynasm_bind(dynasm, embedded_read_name(lexer, end, ROLE_REF, KIND_UNKNOWN));
    } else if (is_pasted(start, end)) {
        embedded_read_name(lexer, end, ROLE_REF, KIND_UNKNOWN);
    } else if (known.kind || (known.is_macro && operands->next == NEXT_ANY)) {
        embedded_read_name(lexer, end, ROLE_REF, known.kind ? known.kind : KIND_MACRO);
    } else if (is_symbol) {
        embedded_read_name(lexer, end, ROLE_REF, KIND_FUNCTION)->access = operands->access;
    } else if (keyword || (operands->next == NEXT_ANY && !known.is_in_c &&
                           is_assembler_word(operands, text))) {
        embedded_pass(lexer, end);
        if (keyword == TOKEN_TYPE || keyword == TOKEN_SIZEOF || token_is_tag(keyword))
            kind = keyword;
    } else {
        embedded_read_name(lexer, end, ROLE_REF, KIND_UNKNOWN);
        kind = TOKEN_NAME;
    }
    add_token(dynasm, start, kind)->link =
        kind == TOKEN_NAME ? (uint32_t)dynasm->analysis->occurrences.count - 1 : word;
    operands->next = keyword == TOKEN_EXTERN ? NEXT_EXTERN : NEXT_ANY;
}

static enum token_kind punctuator_kind(char byte)
{
    return byte && strchr("()[],.&*", byte) ? plain_punctuator_kind(byte) : TOKEN_OPERATOR;
}

static void read_punctuator(struct operands *operands)
{
    struct dynasm *dynasm = operands->dynasm;
    struct lexer *lexer = dynasm->lexer;
    struct token *last = vector_last(&dynasm->directives->scan->code);
    const char *start = lexer->at++;
    enum token_kind kind = punctuator_kind(*start);
    operands->next = kind == TOKEN_DOT ? NEXT_MEMBER : NEXT_ANY;
    if (start[0] == '-' && start[1] == '>') {
        /* `STR:RC->hash` is a member, and `jmp ->exit` a label. */
        bool selects =
            last->kind == TOKEN_NAME || last->kind == TOKEN_VALUE || token_closes(last->kind);
        lexer->at++;
        kind = selects ? TOKEN_ARROW : TOKEN_OPERATOR;
        operands->next = selects ? NEXT_MEMBER : NEXT_LABEL;
    } else if (*start == '@') { /* name@8, name@plt */
        embedded_pass(lexer, skip_ascii_word(lexer->at, operands->end));
    } else if (*start == '"' || *start == '\'') {
        const char *close = memchr(lexer->at, *start, (size_t)(operands->end - lexer->at));
        lexer->at =
            record_span(dynasm->analysis, start, close ? close + 1 : operands->end, SPAN_STRING);
        kind = TOKEN_STRING;
    } else if (kind == TOKEN_CLOSE_PAREN && last->kind == TOKEN_VALUE &&
               last[-1].kind == TOKEN_OPEN_PAREN && last[-1].length &&
               !is_parameter(dynasm, last->link)) {
        /* OFFSET(register) is an address, and no call. */
        kind = last[-1].kind = TOKEN_OPERATOR;
    }
    add_token(dynasm, start, kind);
}

void dynasm_read_operands(struct dynasm *dynasm, const char *end, enum access access,
                          bool may_hold_instructions)
{
    struct lexer *lexer = dynasm->lexer;
    token_vector *code = &dynasm->directives->scan->code;
    struct operands operands = {dynasm, end, access, may_hold_instructions, NEXT_ANY};
    size_t first_token = code->count;
    /* So it declares nothing, and stands as well in a function as outside. */
    add_token(dynasm, lexer->at, TOKEN_OPEN_BRACE);
    add_token(dynasm, lexer->at, TOKEN_OPEN_PAREN);
    while (lexer->at < end) {
        const char *start = lexer->at;
        const char *word_end = skip_word(start, end);
        if (g_ascii_isspace(*start)) {
            lexer->at++;
        } else if (is_digit(*start)) {
            embedded_pass(lexer, word_end);
            add_token(dynasm, start, TOKEN_NUMBER);
        } else if (word_end > start) {
            read_word(&operands, word_end);
        } else {
            read_punctuator(&operands);
        }
    }
    bool has_name = false;
    for (size_t at = first_token; at < code->count; at++)
        has_name |= code->items[at].kind == TOKEN_NAME;
    add_token(dynasm, lexer->at, TOKEN_CLOSE_PAREN);
    add_token(dynasm, lexer->at, TOKEN_CLOSE_BRACE);
    if (!has_name)
        code->count = first_token;
}
