#include "extract/scan/keywords.h"

#include "extract/scan/token.h"

#define CXX(kind) ((kind) | KEYWORD_CXX_ONLY)

static const struct {
    uint8_t keyword;
    const char *words;
} keywords[] = {
    {TOKEN_TYPE, "void char short int long float double signed unsigned auto _Bool _Complex "
                 "__complex__ __signed __signed__ __int128 __auto_type"},
    {CXX(TOKEN_TYPE), "bool wchar_t char8_t char16_t char32_t"},
    {TOKEN_QUALIFIER, "const volatile restrict _Atomic __const __const__ __volatile __volatile__ "
                      "__restrict __restrict__ _Nonnull _Nullable"},
    {TOKEN_SPECIFIER, "register _Noreturn _Thread_local __thread"},
    {CXX(TOKEN_SPECIFIER), "virtual explicit mutable thread_local constinit export"},
    {TOKEN_STATIC, "static"},
    {TOKEN_INLINE, "inline __inline __inline__"},
    {CXX(TOKEN_INLINE), "constexpr consteval"},
    {TOKEN_EXTERN, "extern"},
    {TOKEN_TYPEDEF, "typedef"},
    {CXX(TOKEN_FRIEND), "friend"},
    {TOKEN_STRUCT, "struct"},
    {CXX(TOKEN_CLASS), "class"},
    {TOKEN_UNION, "union"},
    {TOKEN_ENUM, "enum"},
    {TOKEN_TYPEOF, "typeof __typeof __typeof__ _BitInt"},
    {CXX(TOKEN_TYPEOF), "decltype"},
    {CXX(TOKEN_TYPENAME), "typename"},
    {TOKEN_ATTRIBUTE, "__attribute __attribute__ __declspec __extension__ _Alignas _Pragma"},
    {CXX(TOKEN_ATTRIBUTE), "alignas"},
    {TOKEN_ASM, "asm __asm __asm__"},
    {CXX(TOKEN_TEMPLATE), "template"},
    {CXX(TOKEN_NAMESPACE), "namespace"},
    {CXX(TOKEN_USING), "using"},
    {CXX(TOKEN_CONCEPT), "concept"},
    {CXX(TOKEN_REQUIRES), "requires"},
    {CXX(TOKEN_ACCESS), "public protected private"},
    {CXX(TOKEN_OPERATOR_KEYWORD), "operator"},
    {CXX(TOKEN_NOEXCEPT), "noexcept"},
    {CXX(TOKEN_THROW), "throw"},
    {CXX(TOKEN_NEW), "new"},
    {CXX(TOKEN_DELETE), "delete"},
    {CXX(TOKEN_VALUE), "this true false nullptr"},
    {TOKEN_SIZEOF, "sizeof _Alignof __alignof __alignof__ _Generic _Static_assert __label__"},
    {CXX(TOKEN_SIZEOF), "alignof typeid static_assert"},
    {CXX(TOKEN_CAST), "static_cast dynamic_cast const_cast reinterpret_cast"},
    {CXX(TOKEN_AND), "and"},
    {CXX(TOKEN_OR), "or"},
    {CXX(TOKEN_NOT), "not co_await co_yield"},
    {CXX(TOKEN_OPERATOR), "xor bitand bitor not_eq"},
    {TOKEN_IF, "if"},
    {TOKEN_ELSE, "else"},
    {TOKEN_FOR, "for"},
    {TOKEN_WHILE, "while"},
    {TOKEN_SWITCH, "switch"},
    {TOKEN_DO, "do"},
    {TOKEN_CASE, "case"},
    {TOKEN_DEFAULT, "default"},
    {TOKEN_GOTO, "goto"},
    {TOKEN_RETURN, "return break continue"},
    {CXX(TOKEN_RETURN), "co_return"},
    {CXX(TOKEN_TRY), "try"},
    {CXX(TOKEN_CATCH), "catch"},
};

static void *build_table(void *unused G_GNUC_UNUSED)
{
    static struct word_table table;
    word_table_reset(&table, &(struct word_table){0});
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        for (const char *at = keywords[i].words; *at; at += strspn(at, " ")) {
            size_t length = strcspn(at, " ");
            uint32_t number = word_table_intern(&table, (struct slice){at, length});
            table.words.items[number].keyword = keywords[i].keyword;
            at += length;
        }
    }
    return &table;
}

const struct word_table *keyword_table(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, build_table, NULL);
}
