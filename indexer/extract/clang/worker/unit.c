#include "extract/clang/worker/unit.h"

#include "extract/clang/flags.h"
#include "extract/clang/report.h"
#include "util/hash.h"
#include "util/path.h"

#include <limits.h>
#include <stdlib.h>

static guint hash_cursor(const void *cursor)
{
    return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean cursors_equal(const void *a, const void *b)
{
    return clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b) != 0;
}

void unit_init(struct unit *unit, CXTranslationUnit parsed, const char *root, char **flags)
{
    *unit = (struct unit){
        .parsed = parsed,
        .root = root,
        .flags = flags,
        .files = g_hash_table_new(NULL, NULL),
        .entities = g_hash_table_new(hash_cursor, cursors_equal),
        .strings = g_string_chunk_new(1 << 16),
        .absent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
}

const char *unit_keep(struct unit *unit, CXString string)
{
    const char *text = clang_getCString(string);
    text = g_string_chunk_insert(unit->strings, text ? text : "");
    clang_disposeString(string);
    return text;
}

static char *reported_path(const struct unit *unit, const char *name)
{
    char real[PATH_MAX];
    const char *path = realpath(name, real) ? real : name;
    const char *inside = path_inside(unit->root, path);
    return g_strdup(inside ? inside : path);
}

struct unit_file *unit_file_of(struct unit *unit, CXFile handle)
{
    struct unit_file *file = g_hash_table_lookup(unit->files, handle);
    if (file || !handle)
        return file;
    file = g_new0(struct unit_file, 1);
    file->path = reported_path(unit, unit_keep(unit, clang_getFileName(handle)));
    file->is_inside = !g_path_is_absolute(file->path);
    file->text.data = clang_getFileContents(unit->parsed, handle, &file->text.length);
    g_hash_table_insert(unit->files, handle, file);
    return file;
}

struct file_position unit_place(struct unit *unit, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    clang_getFileLocation(location, &file, NULL, NULL, &offset);
    return (struct file_position){unit_file_of(unit, file), offset};
}

static void note_if_absent(struct unit *unit, const char *folder, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        g_hash_table_add(unit->absent, reported_path(unit, path));
}

void unit_note_sought(struct unit *unit, const struct unit_file *includer, const char *name)
{
    static const char *const searching[] = {"-I", "-iquote", "-isystem", "-idirafter", NULL};
    g_autofree char *path = g_canonicalize_filename(includer ? includer->path : "-", unit->root);
    g_autofree char *beside = g_path_get_dirname(path);
    note_if_absent(unit, beside, name);
    note_if_absent(unit, "/usr/include", name);
    note_if_absent(unit, "/usr/local/include", name);
    for (char **flag = unit->flags; *flag && flag[1]; flag++)
        if (g_strv_contains(searching, *flag) && g_path_is_absolute(flag[1]))
            note_if_absent(unit, flag[1], name);
}

/* libclang keeps no record of what `__has_include` looked for. */
static void note_probes(struct unit *unit, const struct unit_file *file)
{
    static const char probe[] = "__has_include";
    const char *end = file->text.data + file->text.length;
    for (const char *at = file->text.data;
         (at = memmem(at, (size_t)(end - at), probe, sizeof probe - 1));) {
        at += sizeof probe - 1;
        while (at < end && (*at == ' ' || *at == '('))
            at++;
        if (at == end || (*at != '"' && *at != '<'))
            continue;
        const char *close = memchr(at + 1, *at == '<' ? '>' : '"', MIN(end - at - 1, NAME_MAX));
        g_autofree char *name = close ? g_strndup(at + 1, (size_t)(close - at - 1)) : NULL;
        if (name)
            unit_note_sought(unit, file, name);
    }
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_facts(const void *a, const void *b)
{
    const struct fact *left = a;
    const struct fact *right = b;
    int order = 0;
    if (left->entity != right->entity) {
        order = slice_compare(left->entity->stored.name, right->entity->stored.name);
        order = order ? order : ORDER(left->entity->stored.id, right->entity->stored.id);
    }
    order = order ? order : ORDER(left->use.offset, right->use.offset);
    order = order ? order : ORDER(left->use.role, right->use.role);
    return order ? order : ORDER(left->details_start, right->details_start);
}

/* Packs the facts of one entity, which start at `fact`, and gives their end. A macro that uses
 * its argument twice makes two facts of one use. */
static const struct fact *pack_entity(const struct unit *unit, const struct fact *fact,
                                      const struct fact *end, byte_vector *uses,
                                      byte_vector *details)
{
    uint64_t id = fact->entity->stored.id;
    uses->count = details->count = 0;
    for (uint32_t previous = 0; fact < end && fact->entity->stored.id == id;) {
        struct entity_use use = fact->use;
        if (fact->details_end > fact->details_start)
            put_bytes(details, unit->details.items + fact->details_start,
                      fact->details_end - fact->details_start);
        for (; fact < end && fact->entity->stored.id == id && fact->use.offset == use.offset &&
               fact->use.role == use.role;
             fact++) {
            use.access |= fact->use.access;
            use.is_dynamic |= fact->use.is_dynamic;
        }
        entity_put_use(uses, &use, previous);
        previous = use.offset;
    }
    return fact;
}

static void pack_entity_table(const struct unit *unit, struct unit_file *file,
                              byte_vector *entity_table)
{
    entity_table->count = 0;
    if (file->facts.count == 0)
        return;
    byte_vector uses = {0};
    byte_vector details = {0};
    qsort(file->facts.items, file->facts.count, sizeof(struct fact), compare_facts);
    const struct fact *end = file->facts.items + file->facts.count;
    for (const struct fact *fact = file->facts.items; fact < end;) {
        struct entity entity = fact->entity->stored;
        fact = pack_entity(unit, fact, end, &uses, &details);
        entity.uses = slice_of_bytes(&uses);
        entity.details = slice_of_bytes(&details);
        entity_put(entity_table, &entity);
    }
    vector_release(&uses);
    vector_release(&details);
}

static void note_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData unit)
{
    (void)stack;
    (void)depth;
    unit_file_of(unit, file);
}

void unit_report(struct unit *unit, byte_vector *report)
{
    clang_getInclusions(unit->parsed, note_inclusion, unit);
    byte_vector entity_table = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, unit->files);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        struct unit_file *file = value;
        if (path_inside(FLAGS_VIRTUAL_FOLDER, file->path))
            continue;
        if (file->is_inside && file->text.length)
            note_probes(unit, file);
        struct content_hash hash = content_hash_of(file->text);
        pack_entity_table(unit, file, &entity_table);
        report_put_file(report, (struct reported_file){slice_of(file->path),
                                                       {(const char *)&hash, sizeof hash},
                                                       slice_of_bytes(&entity_table)});
    }
    vector_release(&entity_table);
    g_hash_table_iter_init(&each, unit->absent);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        report_put_file(report, (struct reported_file){.path = slice_of(path)});
}
