#include "query/symbols/entities.h"

#include "query/symbols/doc_comment.h"
#include "snapshot/files.h"
#include "snapshot/line_window.h"
#include "store/entity_tables.h"

enum { SHOWN_BYTES = 300 };

const char *relation_name(enum relation relation)
{
    static const char *const names[] = {"bases", "derived", "overrides", "overridden_by",
                                        "members"};
    return names[relation];
}

char *layout_amount(uint64_t bits)
{
    return bits % CHAR_BIT ? g_strdup_printf("%" G_GUINT64_FORMAT ":%u", bits / CHAR_BIT,
                                             (unsigned)(bits % CHAR_BIT))
                           : g_strdup_printf("%" G_GUINT64_FORMAT, bits / CHAR_BIT);
}

void entity_info_clear(struct entity_info *info)
{
    g_free(info->name);
    g_free(info->signature);
    g_free(info->comment);
    VECTOR_FOREACH (struct entity_place, place, &info->places) {
        g_free(place->path);
        g_free(place->text);
        option_entry_free(place->option);
    }
    vector_release(&info->places);
    for (size_t i = 0; i < info->mangled.count; i++)
        g_free(info->mangled.items[i]);
    vector_release(&info->mangled);
    for (enum relation relation = 0; relation < RELATION_COUNT; relation++) {
        VECTOR_FOREACH (struct relative, relative, &info->relatives[relation]) {
            g_free(relative->name);
            g_free(relative->path);
        }
        vector_release(&info->relatives[relation]);
    }
    VECTOR_FOREACH (struct layout_part, part, &info->layout)
        g_free(part->text);
    vector_release(&info->layout);
}

static void add_relative(struct entity_info *info, enum relation relation, uint64_t id,
                         struct slice name, const struct symbol *symbol)
{
    for (size_t i = 0; relation != RELATION_MEMBER && i < info->relatives[relation].count; i++)
        if (id ? info->relatives[relation].items[i].id == id
               : slice_equal(slice_of(info->relatives[relation].items[i].name), name))
            return;
    *vector_push(&info->relatives[relation]) = (struct relative){
        id, slice_dup(name), symbol ? g_strdup(symbol->path) : NULL, symbol ? symbol->offset : 0};
}

static void add_mangled(struct entity_info *info, struct slice name)
{
    for (size_t i = 0; i < info->mangled.count; i++)
        if (slice_equal(slice_of(info->mangled.items[i]), name))
            return;
    *vector_push(&info->mangled) = slice_dup(name);
}

/* What comes before the first field is no padding: bases and the pointer to a virtual table. */
static void add_gap(struct entity_info *info, uint64_t *covered, uint64_t until)
{
    bool is_padding = info->layout.count > 0;
    if (until > *covered && (is_padding || until > CHAR_BIT))
        *vector_push(&info->layout) = (struct layout_part){
            *covered, until - *covered, g_strdup(is_padding ? "padding" : "bases, vtable pointer"),
            .is_padding = is_padding};
    *covered = MAX(*covered, until);
}

/* `details` is just past the record's size. */
static void add_layout(struct entity_info *info, struct reader details)
{
    uint64_t covered = 0;
    for (struct entity_detail field;
         entity_next_detail(&details, &field) && field.kind == DETAIL_FIELD;) {
        add_gap(info, &covered, field.first);
        *vector_push(&info->layout) = (struct layout_part){field.first, field.second,
                                                           slice_dup(field.text), .is_field = true};
        covered = MAX(covered, field.first + field.second);
    }
    add_gap(info, &covered, info->size * CHAR_BIT);
}

/* Where units differ, the first entity table's signature and layout stand. Gives the offset at
 * which the declaration of `hit` starts. */
static uint32_t add_details(struct entity_info *info, const struct entity *entity,
                            const struct hit *hit)
{
    uint32_t start = hit->offset;
    struct reader details = reader_of(entity->details);
    for (struct entity_detail detail; entity_next_detail(&details, &detail);) {
        if (detail.kind == DETAIL_SIGNATURE && !info->signature) {
            info->signature = slice_dup(detail.text);
        } else if (detail.kind == DETAIL_MANGLED) {
            add_mangled(info, detail.text);
        } else if (detail.kind == DETAIL_START && detail.first == hit->offset) {
            start = (uint32_t)MIN(detail.second, start);
        } else if (detail.kind == DETAIL_BASE || detail.kind == DETAIL_OVERRIDES) {
            add_relative(info, detail.kind == DETAIL_BASE ? RELATION_BASE : RELATION_OVERRIDES,
                         detail.first, detail.text, NULL);
        } else if (detail.kind == DETAIL_SIZE && !info->alignment) {
            info->size = detail.first;
            info->alignment = detail.second;
            add_layout(info, details);
        }
    }
    return start;
}

/* What the text says, of all that the compiler has not. */
static void add_written_relatives(struct entity_info *info, struct source *source,
                                  const struct hit *hit)
{
    g_autoptr(symbol_vector) relatives = symbol_vector_new();
    for (enum relation relation = hit->entity ? RELATION_MEMBER : 0; relation < RELATION_COUNT;
         relation++) {
        if (relation == RELATION_MEMBER && info->relatives[relation].count)
            continue;
        resolve_relatives(source, hit, relation, relatives);
        VECTOR_FOREACH (const struct symbol, relative, relatives)
            add_relative(info, relation, 0, slice_of(relative->qualified_name), relative);
    }
}

void entity_summarise(struct entity_info *info, struct source *source, const struct hit *hit)
{
    struct extent extent = source_extent_of(source, hit);
    uint32_t start = extent.name.data ? MIN(extent.start, hit->offset) : hit->offset;
    size_t count = 0;
    const struct precise_fact *facts = source_facts_of(source, hit, &count);
    for (size_t i = 0; i < count; i++) {
        uint32_t own =
            facts[i].entity->id == info->id ? add_details(info, facts[i].entity, hit) : start;
        start = MIN(start, own);
    }
    bool is_first_definition = hit->role == ROLE_DEF && !info->has_definition;
    uint32_t written_start = hit->offset;
    bool is_declarator = !hit->entity && hit->kind != KIND_COMPATIBLE;
    const char *signature = is_declarator ? resolve_signature(source, hit, &written_start) : NULL;
    if (signature && (!info->signature || is_first_definition)) {
        g_free(info->signature);
        info->signature = g_strdup(signature);
    }
    char *comment = (!info->comment || is_first_definition) && hit->kind != KIND_ARGUMENT
                        ? source_doc_comment(source, MIN(start, written_start), hit)
                        : NULL;
    if (comment) {
        g_free(info->comment);
        info->comment = comment;
    }
    info->has_definition |= hit->role == ROLE_DEF;
}

const struct entity_place *entity_main_place(const struct entity_info *info)
{
    VECTOR_FOREACH (const struct entity_place, place, &info->places)
        if (place->role == ROLE_DEF)
            return place;
    return info->places.count ? info->places.items : NULL;
}

static void add_place(struct entity_info *info, struct source *source, const struct hit *hit)
{
    struct line line = source_line_at(source, hit->offset);
    struct line_window window = line_window_around(line, hit, SHOWN_BYTES);
    *vector_push(&info->places) = (struct entity_place){
        g_strdup(source_file(source)->path),
        line.number,
        hit->offset - line.offset + 1,
        hit->offset,
        hit->role,
        g_strstrip(g_strndup(line.text.data + window.start, window.end - window.start)),
        NULL};
}

struct entity_grouping {
    entity_info_vector *infos;
    GHashTable *numbers; /* by entity, or else by symbol: the index in `infos`, plus one */
    enum entity_scope scope;
    size_t unsure;
    bool is_made; /* by a macro, so the resolver does not lead from its declarations to it */
};

static void count_hit(struct entity_grouping *grouping, struct source *source,
                      const struct hit *hit)
{
    grouping->unsure += !hit->entity;
    if (!hit->entity && (hit->role == ROLE_REF || grouping->scope == ENTITIES_COUNTED))
        return;
    g_autoptr(GString) name = g_string_new(NULL);
    struct resolution resolution = hit->entity ? (struct resolution){0} : resolve_hit(source, hit);
    if (resolution.qualified_name)
        g_string_assign(name, resolution.qualified_name);
    else
        source_qualified_name(source, hit, name);
    uint64_t id = hit->entity ? hit->entity->id : 0;
    char *key =
        id ? g_strdup_printf(ENTITY_ID_FORMAT, id)
           : g_strdup_printf(
                 "%d " ENTITY_ID_FORMAT " %s",
                 BIT(hit->kind) & (BIT(KIND_CLASS) | BIT(KIND_STRUCT)) ? KIND_STRUCT : hit->kind,
                 hit->binding == NONE && !grouping->is_made ? resolution.symbol.id : 0, name->str);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(grouping->numbers, key));
    if (!number) {
        struct entity_info info = {.id = id, .name = g_strdup(name->str), .kind = hit->kind};
        *vector_push(grouping->infos) = info;
        number = grouping->infos->count;
    }
    g_hash_table_insert(grouping->numbers, key, GSIZE_TO_POINTER(number));
    struct entity_info *info = &grouping->infos->items[number - 1];
    info->occurrences++;
    if (hit->role == ROLE_REF)
        return;
    add_place(info, source, hit);
    if (grouping->scope != ENTITIES_DESCRIBED)
        return;
    vector_last(&info->places)->option = option_entry_read(source, hit);
    entity_summarise(info, source, hit);
    add_written_relatives(info, source, hit);
}

static void add_derived_in(struct entity_info *info, const struct precise *precise)
{
    g_autoptr(GString) name = g_string_new(NULL);
    VECTOR_FOREACH (const struct entity, entity, &precise->entities) {
        struct reader details = reader_of(entity->details);
        for (struct entity_detail detail; entity_next_detail(&details, &detail);) {
            bool is_base = detail.kind == DETAIL_BASE;
            if (detail.first != info->id || (!is_base && detail.kind != DETAIL_OVERRIDES))
                continue;
            entity_qualified_name(entity, name);
            add_relative(info, is_base ? RELATION_DERIVED : RELATION_OVERRIDDEN_BY, entity->id,
                         slice_of(name->str), NULL);
        }
    }
}

static bool add_derived(struct snapshot *snapshot, struct entity_info *info, GError **error)
{
    g_autoptr(file_vector) files = file_vector_new();
    struct precise precise = {0};
    bool ok = !info->id || store_files_deriving(snapshot_store(snapshot), info->id, files, error);
    files_unite(files);
    for (size_t i = 0; ok && i < files->count; i++) {
        ok = store_read_entity_tables(snapshot_store(snapshot), &files->items[i],
                                      &precise.entity_tables, error);
        precise_open(&precise);
        add_derived_in(info, &precise);
    }
    precise_release(&precise);
    return ok;
}

static bool count_in_file(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                          const hit_vector *hits, void *grouping, GError **error G_GNUC_UNUSED)
{
    VECTOR_FOREACH (const struct hit, hit, hits)
        count_hit(grouping, source, hit);
    return true;
}

entity_info_vector *query_entities(struct snapshot *snapshot, const struct lookup_request *request,
                                   enum entity_scope scope, size_t *unsure, GError **error)
{
    g_autoptr(entity_info_vector) infos = entity_info_vector_new();
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct entity_grouping grouping = {infos, numbers, scope,
                                       .is_made = request->at.made_name != NULL};
    bool ok = lookup_each(snapshot, request, count_in_file, &grouping, error);
    for (size_t i = 0; ok && scope == ENTITIES_DESCRIBED && i < infos->count; i++)
        ok = add_derived(snapshot, &infos->items[i], error);
    if (unsure)
        *unsure = grouping.unsure;
    return ok ? g_steal_pointer(&infos) : NULL;
}
