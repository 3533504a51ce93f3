/* The statements in the lines that start with a bar. */
#include "extract/asm/words.h"
#include "extract/generators/dynasm.h"

static struct slice rest_of(const struct dynasm *dynasm)
{
    return slice_between(dynasm->lexer->at, dynasm->statement_end);
}

/* Passes blanks and commas, and gives the word that follows, with its dots. */
static struct slice next_word(struct dynasm *dynasm)
{
    struct lexer *lexer = dynasm->lexer;
    while (lexer->at < dynasm->statement_end && (g_ascii_isspace(*lexer->at) || *lexer->at == ','))
        lexer->at++;
    const char *end = skip_word(lexer->at, dynasm->statement_end);
    while (end < dynasm->statement_end && end[0] == '.' && end[1] != '.')
        end = skip_word(end + 1, dynasm->statement_end);
    return slice_between(lexer->at, end);
}

/* NULL if no name follows. */
static struct occurrence *define_next(struct dynasm *dynasm, enum kind kind)
{
    struct slice name = next_word(dynasm);
    if (!name.length || is_digit(*name.data))
        return NULL;
    return embedded_read_name(dynasm->lexer, slice_end(name), ROLE_DEF, kind);
}

static void read_rest(struct dynasm *dynasm)
{
    dynasm_read_operands(dynasm, dynasm->statement_end, ACCESS_ADDRESS, false);
}

static void open_label(struct dynasm *dynasm, const struct occurrence *name, const char *start)
{
    dynasm->label = region_begin(dynasm->analysis, start, name);
    dynasm->label_depth = dynasm->depth;
}

/* `->name:`, `=>expression:` or `1:` */
static void read_label(struct dynasm *dynasm)
{
    struct lexer *lexer = dynasm->lexer;
    const char *start = lexer->at;
    if (embedded_is_at(lexer, "=>") && dynasm->macro == NONE && !dynasm->switch_depth)
        dynasm->dynamic_depth = dynasm->depth;
    const char *end = embedded_is_at(lexer, "->") ? skip_word(start + 2, lexer->end) : start;
    bool is_whole = end > start + 2 && (*end == ':' || *end == '@');
    if (is_whole) {
        lexer->at += 2;
        struct occurrence *name = embedded_read_name(lexer, end, ROLE_REF, KIND_FUNCTION);
        if (!dynasm_bind(dynasm, name)) {
            name->role = ROLE_DEF;
            open_label(dynasm, name, start);
        }
    }
    read_rest(dynasm);
}

/* The labels that a macro makes are defined at the argument that they are made from. */
static void read_arguments(struct dynasm *dynasm, const char *start)
{
    struct lexer *lexer = dynasm->lexer;
    struct slice statement = slice_between(start, dynasm->statement_end);
    size_t count = 0;
    const struct dynasm_made_name *made = dynasm_macros_expand(dynasm->macros, statement, &count);
    bool has_label = false;
    for (;;) {
        const char *argument = dynasm->statement_end;
        for (size_t i = 0; i < count; i++)
            if (made[i].argument >= lexer->at)
                argument = MIN(argument, made[i].argument);
        dynasm_read_operands(dynasm, argument, ACCESS_CALL, true);
        if (argument == dynasm->statement_end)
            return;
        const char *end = skip_ascii_word(argument, dynasm->statement_end);
        for (size_t i = 0; i < count; i++) {
            if (made[i].argument != argument)
                continue;
            lexer->at = argument;
            struct occurrence *name = embedded_read_name(lexer, end, ROLE_REF, KIND_FUNCTION);
            if (dynasm_bind(dynasm, name))
                break;
            dynasm->analysis->words.words.items[name->word].flags |= WORD_IN_TEXT;
            name->word = word_table_intern_copy(&dynasm->analysis->words, slice_of(made[i].name));
            name->role = made[i].is_label ? ROLE_DEF : ROLE_REF;
            name->access = made[i].is_label ? 0 : ACCESS_CALL;
            if (made[i].is_label && !has_label)
                open_label(dynasm, name, start);
            has_label |= made[i].is_label;
        }
    }
}

static void read_instruction(struct dynasm *dynasm, struct slice mnemonic)
{
    struct lexer *lexer = dynasm->lexer;
    const char *end = slice_end(mnemonic);
    enum operation operation = assembly_word_operation(mnemonic, false);
    struct occurrence *name = embedded_read_name(lexer, end, ROLE_REF, KIND_MACRO);
    const struct dynasm_word *known = dynasm_word(dynasm, name->word);
    if (dynasm_bind(dynasm, name)) {
        dynasm_read_operands(dynasm, dynasm->statement_end, ACCESS_CALL, true);
    } else if (known->is_macro) {
        name->access = ACCESS_CALL;
        read_arguments(dynasm, mnemonic.data);
    } else {
        /* No instruction has an underscore. */
        bool may_be_macro =
            (*mnemonic.data != '.' && memchr(mnemonic.data, '_', mnemonic.length)) ||
            (dynasm->has_include && operation == OP_UNKNOWN);
        name->is_keyword = !known->kind && !may_be_macro;
        name->access = may_be_macro && !known->kind ? ACCESS_CALL : 0;
        bool may_jump = operation == OP_UNKNOWN
                            ? *mnemonic.data == 'b' || *mnemonic.data == 'j' || !name->is_keyword
                            : operation_has_target(operation);
        dynasm_read_operands(dynasm, dynasm->statement_end, may_jump ? ACCESS_CALL : ACCESS_ADDRESS,
                             !name->is_keyword);
    }
}

void dynasm_close_macro(struct dynasm *dynasm)
{
    if (dynasm->macro == NONE)
        return;
    region_extend(dynasm->analysis, dynasm->macro, dynasm->lexer->at);
    dynasm->macro = NONE;
    dynasm->label = dynasm->outer_label;
    embedded_add_token(dynasm->directives, TOKEN_CLOSE_BRACE);
}

static void read_macro(struct dynasm *dynasm)
{
    struct slice head = rest_of(dynasm);
    dynasm_close_macro(dynasm);
    struct occurrence *name = define_next(dynasm, KIND_MACRO);
    if (!name)
        return;
    dynasm_word(dynasm, name->word)->is_macro = true;
    dynasm_macros_open(dynasm->macros, head);
    dynasm->macro = region_begin(dynasm->analysis, dynasm->lexer->at, name);
    dynasm->outer_label = dynasm->label;
    dynasm->label = NONE;
    /* Its `||` lines are statements, wherever it is defined. */
    embedded_add_token(dynasm->directives, TOKEN_OPEN_BRACE);
    while ((name = define_next(dynasm, KIND_ARGUMENT)))
        name->binding = dynasm_word(dynasm, name->word)->parameter = name->offset;
}

/* `.define NAME, text` or `.type NAME, type, register` */
static void read_definition(struct dynasm *dynasm, enum kind kind)
{
    struct occurrence *name = define_next(dynasm, kind);
    if (!name)
        return;
    if (dynasm_bind(dynasm, name)) {
        name->role = ROLE_REF;
        return;
    }
    dynasm_word(dynasm, name->word)->kind = kind;
    if (kind != KIND_MACRO || !rest_of(dynasm).length)
        return;
    uint32_t region = region_begin(dynasm->analysis, dynasm->lexer->at, name);
    region_extend(dynasm->analysis, region, dynasm->statement_end);
}

/* A test is an expression of Lua, and conditions are kept in the words of C. */
static uint32_t read_test(struct dynasm *dynasm)
{
    static const char *const operators[][2] = {
        {"not", "!"}, {"and", "&&"}, {"or", "||"}, {"~=", "!="}};
    struct lexer *lexer = dynasm->lexer;
    g_autoptr(GString) text = g_string_new(NULL);
    const char *end = dynasm->statement_end;
    for (const char *at = lexer->at; at < end;) {
        const char *quote = *at == '"' ? memchr(at + 1, '"', (size_t)(end - at - 1)) : NULL;
        const char *after = quote ? quote + 1 : MAX(skip_word(at, end), at + 1);
        after += at[0] == '~' && at[1] == '=';
        struct slice piece = slice_between(at, after);
        for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
            if (!slice_equal(piece, slice_of(operators[i][0])))
                continue;
            piece = slice_of(operators[i][1]);
            dynasm_read_operands(dynasm, at, ACCESS_READ, false);
            embedded_pass(lexer, after);
            break;
        }
        if (!g_ascii_isspace(*at))
            append_slice(text, piece);
        else if (text->len && !strchr(" !", text->str[text->len - 1]))
            g_string_append_c(text, ' ');
        at = after;
    }
    read_rest(dynasm);
    return text->len ? word_table_intern_copy(&dynasm->analysis->words, slice_of_string(text))
                     : NONE;
}

/* From past its name. */
static void read_directive(struct dynasm *dynasm, struct slice name)
{
    struct lexer *lexer = dynasm->lexer;
    if (is_listed_word(name, ".if .elif .else .endif")) {
        uint32_t start = offset_in(dynasm->analysis, name.data);
        directives_follow_condition(dynasm->directives, start,
                                    (struct slice){name.data + 1, name.length - 1},
                                    read_test(dynasm));
    } else if (is_listed_word(name, ".macro")) {
        read_macro(dynasm);
    } else if (is_listed_word(name, ".endmacro")) {
        dynasm_close_macro(dynasm);
    } else if (is_listed_word(name, ".define .type")) {
        read_definition(dynasm, is_listed_word(name, ".define") ? KIND_MACRO : KIND_TYPEDEF);
    } else if (is_listed_word(name, ".actionlist .globalnames .externnames")) {
        define_next(dynasm, KIND_VARIABLE);
    } else if (is_listed_word(name, ".include .error .fatal")) {
        dynasm->has_include |= is_listed_word(name, ".include");
        next_word(dynasm);
        if (rest_of(dynasm).length)
            lexer->at =
                record_span(dynasm->analysis, lexer->at, dynasm->statement_end, SPAN_STRING);
    } else if (is_listed_word(name, ".arch .section .globals")) {
        embedded_pass(lexer, dynasm->statement_end);
    }
    read_rest(dynasm);
}

/* Passes the macros that take a whole instruction: `.FPU lwc1 f0, 0(sp)`, and the lone dot that
 * marks a delay slot. Returns the word that follows. */
static struct slice read_prefixes(struct dynasm *dynasm)
{
    for (;;) {
        struct slice word = next_word(dynasm);
        const char *end = slice_end(word);
        if (!word.length || *word.data != '.')
            return word;
        if (word.length == 1) {
            dynasm->lexer->at = end;
            continue;
        }
        uint32_t number = word_table_intern(&dynasm->analysis->words, word);
        const char *second = skip_blanks(end);
        const char *second_end = skip_ascii_word(second, dynasm->statement_end);
        const char *third = skip_blanks(second_end);
        if (!dynasm_word(dynasm, number)->is_macro || third == second_end ||
            third >= dynasm->statement_end || !is_ascii_letter(*third))
            return word;
        embedded_read_name(dynasm->lexer, end, ROLE_REF, KIND_MACRO)->access = ACCESS_CALL;
    }
}

void dynasm_read_statement(struct dynasm *dynasm)
{
    struct slice statement = rest_of(dynasm);
    bool was_in_macro = dynasm->macro != NONE;
    bool is_label = statement.data[statement.length - 1] == ':';
    struct slice word = is_label ? slice_of("") : read_prefixes(dynasm);
    bool is_directive = is_listed_word(
        word, ".if .elif .else .endif .macro .endmacro .define .type .arch .section "
              ".include .actionlist .globals .globalnames .externnames .error .fatal");
    if (is_label) {
        read_label(dynasm);
    } else if (is_directive) {
        embedded_pass(dynasm->lexer, slice_end(word));
        read_directive(dynasm, word);
    } else if (word.length) {
        read_instruction(dynasm, word);
    } else {
        read_rest(dynasm);
    }
    if (was_in_macro && dynasm->macro != NONE)
        dynasm_macros_add(dynasm->macros, statement);
    if (is_directive)
        return;
    dynasm->cases_have_code |= dynasm->macro == NONE;
    region_extend(dynasm->analysis, dynasm->label, dynasm->lexer->at);
}
