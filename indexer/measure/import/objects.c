#include "measure/import/objects.h"

#include "util/path.h"

/* So few names that any program might share them with the kernel or libc; and so many that none
 * would. */
enum { FEW_NAMES = 2, MANY_NAMES = 10 };

enum object_kind { OBJECT_PROGRAM, OBJECT_LIBRARY, OBJECT_OF_SYSTEM, OBJECT_KERNEL, OBJECT_KINDS };

struct object {
    enum object_kind kind;
    uint32_t names, defined;
};

static enum object_kind kind_of(const char *path)
{
    static const char *const system_folders[] = {"/lib",        "/bin/",     "/sbin/",
                                                 "/usr/lib",    "/usr/bin/", "/usr/sbin/",
                                                 "/nix/store/", "/system/",  "/apex/"};
    const char *name = path_name(path);
    if (g_str_has_prefix(name, "vmlinux") || strcmp(name, "kernel") == 0 || strstr(name, ".ko.") ||
        g_str_has_suffix(name, ".ko") ||
        (*path == '[' && strcmp(path, "[unknown]") != 0 && !g_str_has_prefix(path, "[vdso")))
        return OBJECT_KERNEL;
    bool is_of_system = g_str_has_prefix(path, "[vdso") || g_str_has_prefix(name, "libc.so") ||
                        g_str_has_prefix(name, "libc-") || g_str_has_prefix(name, "ld-");
    for (size_t i = 0; i < G_N_ELEMENTS(system_folders); i++)
        is_of_system |= g_str_has_prefix(path, system_folders[i]);
    return is_of_system ? OBJECT_OF_SYSTEM : strstr(name, ".so") ? OBJECT_LIBRARY : OBJECT_PROGRAM;
}

/* An instance of another's template is in our program all the same, and an address has no name. */
static bool should_be_defined(const char *name)
{
    return !g_str_has_prefix(name, "_Z") && !g_str_has_prefix(name, "_R") &&
           !g_str_has_prefix(name, "0x") && !strpbrk(name, ":[(@");
}

static void count_names(struct object *objects, const struct samples *samples,
                        const bool *is_defined)
{
    struct numbering seen = {0};
    VECTOR_FOREACH (const struct site, site, &samples->sites) {
        size_t known = seen.pairs.count;
        bool lacks_its_object = !site->object && (site->flags & SITE_UNQUALIFIED);
        if (lacks_its_object || numbering_of(&seen, site->object, site->symbol) < known)
            continue;
        struct object *object = &objects[site->object];
        if (site->object && object->names == 0)
            object->kind = kind_of(samples->strings->pdata[site->object - 1]);
        object->defined += is_defined[site->symbol];
        object->names +=
            is_defined[site->symbol] || should_be_defined(samples->strings->pdata[site->symbol]);
    }
    numbering_release(&seen);
}

static bool is_mostly_defined(const struct object *object)
{
    return 2 * object->defined > object->names;
}

/* The kernel and libc make many of their names with macros and aliases. */
static bool system_object_is_ours(const struct object *object, bool has_other_objects)
{
    return (is_mostly_defined(object) && (object->defined > FEW_NAMES || !has_other_objects)) ||
           (object->defined >= MANY_NAMES && 3 * object->defined > object->names);
}

bool *find_foreign_objects(const struct samples *samples, const bool *is_defined)
{
    size_t count = samples->strings->len + 1;
    g_autofree struct object *objects = g_new0(struct object, count);
    count_names(objects, samples, is_defined);

    /* Of each kind, the most names that the tree defines in an object that is plainly its own. */
    uint32_t best[OBJECT_KINDS] = {0};
    bool has_own_object = false;
    for (const struct object *object = objects; object < objects + count; object++) {
        has_own_object |= object->kind < OBJECT_OF_SYSTEM && object->defined > 0;
        if (is_mostly_defined(object))
            best[object->kind] = MAX(best[object->kind], object->defined);
    }
    bool is_kernel = best[OBJECT_KERNEL] > MAX(FEW_NAMES, best[OBJECT_OF_SYSTEM]);

    bool *is_foreign = g_new0(bool, count);
    for (size_t i = 1; i < count; i++) {
        const struct object *object = &objects[i];
        /* A program may hold many functions of the libraries that it was linked with. */
        uint32_t rival = MAX(MAX(best[OBJECT_PROGRAM], is_kernel ? best[OBJECT_KERNEL] : 0),
                             object->kind == OBJECT_LIBRARY ? best[OBJECT_LIBRARY] : 0);
        if (object->kind < OBJECT_OF_SYSTEM)
            is_foreign[i] = !is_mostly_defined(object) && rival > object->defined;
        else if (is_kernel)
            is_foreign[i] = object->kind != OBJECT_KERNEL || !is_mostly_defined(object);
        else
            is_foreign[i] = !system_object_is_ours(object, has_own_object);
    }
    return is_foreign;
}
