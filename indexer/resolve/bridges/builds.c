/* What the files of a build share with code: Kconfig's options, which C and Make use, and a device
 * tree's compatible strings and macros, which C defines. */
#include "resolve/bridges/bridges.h"

#include "facts/kconfig.h"

static struct declarations of_kind(struct resolver *resolver, const char *name,
                                   enum name_search search, enum kind kind)
{
    struct declarations list = declarations_named(resolver, name, search, NULL);
    KEEP_DECLARATIONS(resolver, each, list, each->kind == kind);
    return list;
}

struct declarations option_entries(struct resolver *resolver, const char *name)
{
    if (!g_str_has_prefix(name, OPTION_PREFIX))
        return (struct declarations){0};
    struct declarations entries = of_kind(resolver, name, DEFINITIONS, KIND_OPTION);
    if (!entries.count && g_str_has_suffix(name, OPTION_MODULE_SUFFIX)) {
        struct slice option = {name, strlen(name) - strlen(OPTION_MODULE_SUFFIX)};
        entries = of_kind(resolver, resolver_intern(resolver, option), DEFINITIONS, KIND_OPTION);
    }
    KEEP_DECLARATIONS(resolver, each, entries, each->file->language == LANGUAGE_KCONFIG);
    return entries;
}

struct meaning meaning_of_compatible(struct resolver *resolver, const char *name)
{
    struct declarations drivers = of_kind(resolver, name, DEFINITIONS, KIND_COMPATIBLE);
    return (struct meaning){
        .found = drivers.count ? drivers : of_kind(resolver, name, DECLARATIONS, KIND_COMPATIBLE)};
}

struct meaning meaning_in_device_tree(struct resolver *resolver, const char *name,
                                      const struct hit *hit)
{
    struct declarations all =
        of_kind(resolver, name, DEFINITIONS, hit->kind == KIND_MACRO ? KIND_MACRO : KIND_NODE);
    struct name_use use = {resolver->origin, hit->offset, .name = name};
    struct declarations included = keep_included(resolver, &use, all);
    if (included.count || !all.count)
        return (struct meaning){.found = included};
    /* A .dtsi may rely on the file that includes it. */
    return (struct meaning){LIKELY, keep_nearest(resolver, resolver->origin, all), all,
                            .receiver = NULL};
}

struct declarations cmake_commands_named(struct resolver *resolver, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (strcmp(lower, name) == 0)
        return (struct declarations){0};
    struct declarations list =
        declarations_in_languages(resolver, resolver_intern(resolver, slice_of(lower)),
                                  WORD_NON_MEMBER_DEF, BIT(LANGUAGE_CMAKE));
    KEEP_DECLARATIONS(resolver, each, list,
                      each->kind == KIND_FUNCTION || each->kind == KIND_MACRO);
    return list;
}

uint64_t build_languages_of(const struct declaration *declaration)
{
    uint64_t of_options = BIT(LANGUAGE_C) | BIT(LANGUAGE_KCONFIG) | BIT(LANGUAGE_DEFCONFIG) |
                          BIT(LANGUAGE_MAKE) | BIT(LANGUAGE_CMAKE) | BIT(LANGUAGE_DEVICETREE);
    switch (declaration->kind) {
    case KIND_OPTION:
        return declaration->file->language == LANGUAGE_KCONFIG ? of_options : 0;
    case KIND_COMPATIBLE:
        return BIT(LANGUAGE_C) | BIT(LANGUAGE_DEVICETREE) | BIT(LANGUAGE_DT_BINDING);
    case KIND_MACRO:
        return language_is_c_family(declaration->file->language) ? BIT(LANGUAGE_DEVICETREE) : 0;
    default:
        return 0;
    }
}
