/* What the index knows of a name: its declarations, and the scopes that they are written in. */
#include "resolve/c/rules.h"

#include "snapshot/files.h"
#include "util/path.h"

static struct scope *scope_of_region(struct resolver *resolver, struct code_file *file,
                                     uint32_t index)
{
    static const char question;
    if (index == NONE)
        return NULL;
    struct scope *scope = resolver_memo(resolver, &question, file, NULL, index, sizeof *scope);
    if (scope->file)
        return scope;
    struct source *source = file_source(resolver, file);
    struct numbered_extent region = source_region(source, index);
    *scope = (struct scope){.file = file,
                            .kind = region.extent.kind,
                            .name = resolver_intern(resolver, region.extent.name),
                            .qualifier = resolver_intern(resolver, region.qualifier),
                            .start = region.extent.start,
                            .end = region.extent.end,
                            .name_offset = region.extent.name_offset};
    scope->is_transparent = scope->kind == KIND_NAMESPACE &&
                            (!*scope->name || source_is_inline_namespace(source, index));
    /* The parser bounds how deep regions nest. */
    scope->outer = scope_of_region(resolver, file, region.parent);
    return scope;
}

struct scope *scope_at(struct resolver *resolver, struct code_file *file, uint32_t offset)
{
    return scope_of_region(
        resolver, file,
        source_region_at(file_source(resolver, file), offset, ~(unsigned)BIT(KIND_MACRO)));
}

static struct declaration *declaration_new(struct resolver *resolver, struct code_file *file,
                                           const char *name, struct hit hit)
{
    hit_infer_head(&hit);
    struct declaration *declaration = arena_alloc(&resolver->arena, sizeof *declaration);
    *declaration = (struct declaration){.file = file,
                                        .name = name,
                                        .qualifier = resolver_intern(resolver, hit.qualifier),
                                        .offset = hit.offset,
                                        .length = hit.length,
                                        .role = hit.role,
                                        .kind = hit.kind,
                                        .is_local = hit.binding != NONE,
                                        .is_inferred = hit.inferred};
    uint32_t end = hit.offset + hit.length;
    declaration->has_parameters = hit.kind == KIND_MACRO && end < source_size(file->source) &&
                                  slice_equal(source_range(file->source, end, 1), slice_of("("));
    if (hit.kind == KIND_MACRO || declaration->is_local)
        return declaration;
    struct scope *own =
        scope_of_region(resolver, file, source_region_at(file->source, hit.offset, BIT(hit.kind)));
    declaration->body = own && own->name_offset == hit.offset ? own : NULL;
    declaration->scope = declaration->body ? own->outer : scope_at(resolver, file, hit.offset);
    return declaration;
}

/* Fills the scratch list. Of a name that fills a huge file, the plain references are left out. */
static void read_hits(struct resolver *resolver, struct source *source, struct slice name)
{
    g_autoptr(hit_vector) some = hit_vector_new();
    resolver->hits.count = 0;
    for (struct hit_range range = source_ranges(source); hit_range_next(&range);) {
        bool is_first = range.start == 0;
        hit_vector *read = is_first ? &resolver->hits : some;
        source_written_hits_of(source, name, &range, read);
        if (range.end != NONE || !is_first || !name.data)
            VECTOR_KEEP(struct hit, hit, read,
                        name.data
                            ? hit->role != ROLE_REF || hit->binding != NONE || hit->heads_function
                            : hit->role != ROLE_REF && hit->binding == NONE);
        vector_append(&resolver->hits, some->items, some->count);
    }
}

const struct file_name *file_name(struct resolver *resolver, struct code_file *file,
                                  const char *name)
{
    static const char question;
    struct file_name *known = resolver_memo(resolver, &question, file, name, 0, sizeof *known);
    if (known->is_read)
        return known;
    bool was_acquired = file_acquire(resolver, file);
    read_hits(resolver, file->source, slice_of(name));
    struct hit *hits = arena_alloc(&resolver->arena, resolver->hits.count * sizeof *hits);
    size_t declared = 0;
    VECTOR_FOREACH (const struct hit, hit, &resolver->hits)
        declared += hit->role != ROLE_REF || hit->heads_function;
    known->declarations = declarations_with_room(resolver, declared);
    VECTOR_FOREACH (const struct hit, hit, &resolver->hits) {
        /* A hit's slices end with the source. */
        hits[known->count] = *hit;
        hits[known->count].name = slice_of(name);
        hits[known->count++].qualifier =
            slice_of(hit->qualifier.length ? resolver_intern(resolver, hit->qualifier) : "");
        if ((hit->role != ROLE_REF || hit->heads_function) && hit->binding == NONE)
            known->declarations.items[known->declarations.count++] =
                declaration_new(resolver, file, name, *hit);
    }
    known->hits = hits;
    known->is_read = true;
    file_release(resolver, file, was_acquired);
    return known;
}

const struct hit *file_hit_at(struct resolver *resolver, struct code_file *file, const char *name,
                              uint32_t offset)
{
    const struct file_name *known = file_name(resolver, file, name);
    return bsearch(&(struct hit){.offset = offset}, known->hits, known->count, sizeof *known->hits,
                   hit_compare_offsets);
}

const piece_vector *file_outline(struct resolver *resolver, struct code_file *file)
{
    static const char question;
    piece_vector *names = resolver_memo(resolver, &question, file, NULL, 0, sizeof *names);
    if (names->items)
        return names;
    read_hits(resolver, file_source(resolver, file), (struct slice){0});
    vector_sort(&resolver->hits, hit_compare_offsets);
    names->items = arena_alloc(&resolver->arena, resolver->hits.count * sizeof *names->items);
    VECTOR_FOREACH (const struct hit, hit, &resolver->hits)
        names->items[names->count++] =
            (struct piece){.text = resolver_intern(resolver, hit->name), .offset = hit->offset};
    return names;
}

static int compare_with_offset(const void *offset, const void *declaration)
{
    uint32_t wanted = *(const uint32_t *)offset,
             actual = (*(struct declaration *const *)declaration)->offset;
    return (wanted > actual) - (wanted < actual);
}

struct declaration *declaration_at(struct resolver *resolver, struct code_file *file,
                                   const char *name, uint32_t offset)
{
    static const char question;
    const struct hit *hit = file_hit_at(resolver, file, name, offset);
    if (hit && hit->binding != NONE) {
        struct declaration **local =
            resolver_memo(resolver, &question, file, name, offset, sizeof(void *));
        file_source(resolver, file);
        return *local ? *local : (*local = declaration_new(resolver, file, name, *hit));
    }
    struct declarations all = file_name(resolver, file, name)->declarations;
    struct declaration **found =
        bsearch(&offset, all.items, all.count, sizeof(void *), compare_with_offset);
    return found ? *found : NULL;
}

const file_vector *files_with(struct resolver *resolver, const char *word, unsigned flags)
{
    static const char question;
    file_vector *known = resolver_memo(resolver, &question, word, NULL, flags, sizeof *known);
    if (known->items || resolver->error)
        return known;
    g_autoptr(file_vector) files =
        snapshot_files_with_word(resolver->snapshot, word, flags, &resolver->error);
    known->count = files ? files->count : 0;
    known->items = arena_alloc(&resolver->arena, known->count * sizeof *known->items);
    for (size_t i = 0; i < known->count; i++)
        known->items[i] = files->items[i];
    files_sort(known);
    return known;
}

struct declarations declarations_named(struct resolver *resolver, const char *name,
                                       enum name_search search, const char *word)
{
    static const char question;
    struct declarations *known =
        resolver_memo(resolver, &question, name, word, search, sizeof *known);
    if (known->items)
        return *known;
    enum role role = search == DECLARATIONS ? ROLE_DECL : ROLE_DEF;
    const file_vector *files = files_with(resolver, name,
                                          role == ROLE_DECL       ? WORD_DECL
                                          : search == DEFINITIONS ? WORD_NON_MEMBER_DEF
                                                                  : WORD_GLOBAL_DEF);
    /* Listing the files of a word costs more than reading a few. */
    const file_vector *with_word =
        word && files->count > 8 ? files_with(resolver, word, WORD_NAME) : NULL;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    VECTOR_FOREACH (const struct indexed_file, file, files) {
        if (with_word && !vector_search(with_word, file, file_compare))
            continue;
        struct declarations declared =
            file_name(resolver, resolver_file(resolver, file), name)->declarations;
        FOREACH_DECLARATION (declaration, declared)
            if (declaration->role == role)
                g_ptr_array_add(found, declaration);
    }
    return *known = declarations_of_array(resolver, found);
}

struct declarations declarations_in_languages(struct resolver *resolver, const char *name,
                                              unsigned flags, uint64_t languages)
{
    struct declarations list = {0};
    VECTOR_FOREACH (const struct indexed_file, file, files_with(resolver, name, flags))
        if (languages & BIT(file->language))
            list = declarations_unite(
                resolver, list,
                file_name(resolver, resolver_file(resolver, file), name)->declarations);
    return list;
}

struct declarations declarations_in_folder(struct resolver *resolver, const char *name,
                                           const char *folder)
{
    static const char question;
    struct declarations *known = resolver_memo(resolver, &question, name, folder, 0, sizeof *known);
    if (known->items)
        return *known;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    VECTOR_FOREACH (const struct indexed_file, file,
                    files_with(resolver, name, WORD_GLOBAL_DEF | WORD_DECL)) {
        if (!slice_equal(path_folder(file->path), slice_of(folder)))
            continue;
        struct declarations declared =
            file_name(resolver, resolver_file(resolver, file), name)->declarations;
        FOREACH_DECLARATION (declaration, declared)
            g_ptr_array_add(found, declaration);
    }
    return *known = declarations_of_array(resolver, found);
}

static bool has_internal_linkage(struct resolver *resolver, struct declaration *declaration)
{
    if (!language_has_preprocessor(declaration->file->language))
        return true; /* each file is a module of its own there */
    for (const struct scope *scope = declaration->scope; scope; scope = scope->outer)
        if (scope->kind == KIND_NAMESPACE && !*scope->name)
            return true;
    if (declaration->kind != KIND_FUNCTION && declaration->kind != KIND_VARIABLE &&
        !(declaration->kind == KIND_MEMBER &&
          (*declaration->qualifier || declaration->role == ROLE_DECL)))
        return declaration->kind != KIND_NAMESPACE;
    if (scope_is_record(declaration->scope) || *declaration->qualifier ||
        !language_is_c_family(declaration->file->language))
        return false;
    if (declaration_says(resolver, declaration, TOKEN_STATIC))
        return true;
    /* After `static int f(void);` the definition need not say so again. */
    struct declarations others =
        file_name(resolver, declaration->file, declaration->name)->declarations;
    FOREACH_DECLARATION (other, others)
        if (other->role == ROLE_DECL && other->kind == declaration->kind &&
            other->scope == declaration->scope && other != declaration &&
            declaration_says(resolver, other, TOKEN_STATIC) &&
            (!file_is_cxx(other->file) || declaration_signature(resolver, other)->text ==
                                              declaration_signature(resolver, declaration)->text))
            return true;
    return false;
}

bool declaration_is_internal(struct resolver *resolver, struct declaration *declaration)
{
    if (declaration->linkage == LINKAGE_UNREAD)
        declaration->linkage =
            has_internal_linkage(resolver, declaration) ? LINKAGE_INTERNAL : LINKAGE_EXTERNAL;
    return declaration->linkage == LINKAGE_INTERNAL;
}
