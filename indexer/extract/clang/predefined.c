#include "extract/clang/predefined.h"

#include "extract/clang/flags.h"

#define GCC_FOLDER FLAGS_VIRTUAL_FOLDER "/gcc"
#define GCC_PRELUDE GCC_FOLDER "/prelude"

const struct virtual_header predefined_headers[] = {
    /* What gcc does before it reads a source. */
    {GCC_PRELUDE, "#pragma GCC system_header\n"
                  "#if __FINITE_MATH_ONLY__\n"
                  "#define __GCC_IEC_559 0\n"
                  "#define __GCC_IEC_559_COMPLEX 0\n"
                  "#endif\n"
                  "#if __STDC_HOSTED__ && __has_include(<stdc-predef.h>)\n"
                  "#include <stdc-predef.h>\n"
                  "#endif\n"
                  "#if __GNUC__ < 14 && __cplusplus > 202002L\n"
                  "#define __cplusplus 202100L\n"
                  "#elif __GNUC__ < 15 && __STDC_VERSION__ > 201710L\n"
                  "#define __STDC_VERSION__ 202000L\n"
                  "#endif\n"
                  "#if __x86_64__ || __i386__\n"
                  "#undef __LITTLE_ENDIAN__\n"
                  "#endif\n"},
    /* glibc expects a recent gcc to have types such as _Float32, and declares them for an old one.
     */
    {GCC_FOLDER "/bits/floatn.h", "#include <features.h>\n"
                                  "#pragma push_macro(\"__GNUC_PREREQ\")\n"
                                  "#undef __GNUC_PREREQ\n"
                                  "#define __GNUC_PREREQ(major, minor) ((major) < 4)\n"
                                  "#include_next <bits/floatn.h>\n"
                                  "#pragma pop_macro(\"__GNUC_PREREQ\")\n"},
    {NULL, NULL},
};

static const char *const gcc_flags[] = {
    "-U__clang__",
    "-U__clang_major__",
    "-U__clang_minor__",
    "-U__clang_patchlevel__",
    "-U__clang_version__",
    "-U__llvm__",
    "-D__FLOAT_WORD_ORDER__=__BYTE_ORDER__",
    /* What system headers use once they take the compiler for gcc, and libclang lacks. */
    "-D__malloc__(...)=__malloc__",
    "-D__builtin_va_arg_pack()=0",
    "-D__builtin_va_arg_pack_len()=0",
    "-D__builtin_has_attribute(...)=0",
    "-isystem",
    GCC_FOLDER,
    "-include",
    GCC_PRELUDE,
    /* Tests for features, which libclang answers about itself. */
    FLAGS_UNKNOWN "\\b__(has_(?!include)|is_identifier|is_target_|building_module)",
    /* All but the language features on which the two agree. */
    FLAGS_UNKNOWN
    "\\b__cpp_(?!lib_|(aggregate_bases|alias_templates|aligned_new|attributes|binary_literals|"
    "capture_star_this|char8_t|decltype|decltype_auto|delegating_constructors|digit_separators|"
    "exceptions|fold_expressions|guaranteed_copy_elision|if_constexpr|impl_three_way_comparison|"
    "initializer_lists|inline_variables|lambdas|noexcept_function_type|nsdmi|range_based_for|"
    "raw_strings|ref_qualifiers|return_type_deduction|rtti|rvalue_references|structured_bindings|"
    "threadsafe_static_init|user_defined_literals|variable_templates|variadic_templates|"
    "variadic_using)\\b)",
    /* Macros that only one of them has, or that differ in value. */
    FLAGS_UNKNOWN "\\b__(B?FLT\\d|DEC\\d|STDCPP_B?FLOAT|SIZEOF_FLOAT80|FLOAT128__|U?INT_FAST|"
                  "GCC_(IEC|CONSTRUCTIVE|DESTRUCTIVE)|GXX_ABI|ATOMIC_HLE|HAVE_SPECULATION|BITINT|"
                  "CLANG_|MMX_WITH_SSE|NO_MATH_INLINES|tune_|(BOOL|LLONG|LONG_LONG|POINTER)_WIDTH|"
                  "(ASSOCIATIVE|RECIPROCAL|NO_TRAPPING)_MATH|NO_SIGNED_ZEROS)",
    NULL,
};

/* In an expression for FLAGS_UNKNOWN: the value of the macro that follows is asked for. */
#define VALUE_OF "(?<!defined |defined\\(|defined \\(|ifdef |ifndef )"

void predefined_add_flags(const struct compiler *compiler, GStrvBuilder *flags)
{
    if (compiler->is_msvc)
        g_strv_builder_add(flags, FLAGS_UNKNOWN "^(el)?if");
    if (compiler->is_clang) {
        g_autofree char *major = g_strdup_printf("-D__clang_major__=%u", compiler->version);
        g_strv_builder_add(flags,
                           compiler->version ? major : FLAGS_UNKNOWN VALUE_OF "__clang_major__");
        g_strv_builder_add(flags, FLAGS_UNKNOWN VALUE_OF "__clang_(minor|patchlevel)__");
        return;
    }
    g_autofree char *version =
        compiler->release ? g_strconcat("-fgnuc-version=", compiler->release, NULL)
                          : g_strdup_printf("-fgnuc-version=%u.9", compiler_version(compiler));
    g_strv_builder_add(flags, version);
    g_strv_builder_addv(flags, (const char **)gcc_flags);
    if (!compiler->release)
        g_strv_builder_add(flags, FLAGS_UNKNOWN VALUE_OF "__GNUC_(MINOR__|PATCHLEVEL__|PREREQ)");
    if (!compiler->version)
        g_strv_builder_add(flags, FLAGS_UNKNOWN VALUE_OF "__GNU[CG]__");
    if (!compiler->is_gcc)
        g_strv_builder_add(flags, FLAGS_UNKNOWN "__clang|__llvm__");
}
