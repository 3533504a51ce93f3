#include "snapshot/source_buffer.h"

#include "extract/analyser.h"
#include "input/language.h"
#include "snapshot/line_map.h"
#include "snapshot/source_parts.h"
#include "store/records/analysis_writer.h"

enum language source_buffer_language(struct snapshot *snapshot, const char *path, struct slice text)
{
    struct settings settings = {0};
    snapshot_settings(snapshot, &settings, NULL); /* a damaged index fails the next question */
    enum language language = language_of_path(path, settings_list(&settings, SETTING_LANGUAGE));
    settings_clear(&settings);
    return language == LANGUAGE_TEXT ? language_of_text(path, text) : language;
}

enum language source_buffer_override(struct snapshot *snapshot, const char *path, struct slice text,
                                     uint64_t declared)
{
    declared &= ~(BIT(LANGUAGE_TEXT) | BIT(LANGUAGE_C_OR_CXX));
    enum language usual = source_buffer_language(snapshot, path, text);
    if (!declared || (declared & BIT(usual)))
        return LANGUAGE_TEXT;
    enum language language = (enum language)__builtin_ctzll(declared);
    /* "typescript" is also a type of tsx, which reads `<T>x` differently. */
    for (enum language other = language; other < language_count; other++)
        if ((declared & BIT(other)) && languages_of_type(language_name(other)) == declared)
            language = other;
    if (usual == LANGUAGE_TEXT)
        return language;
    /* A rule in the settings is deliberate. An editor's "c" or "cpp" is often only its nearest
     * mode: Neovim calls every .h file C++, and Emacs calls it C. */
    enum language by_name = language_of_path(path, NULL);
    bool is_by_rule = usual != (by_name == LANGUAGE_TEXT ? language_of_text(path, text) : by_name);
    bool is_vague = language == LANGUAGE_C || (language == LANGUAGE_CXX && usual != LANGUAGE_C &&
                                               language_is_c_family(usual));
    return is_by_rule || is_vague ? LANGUAGE_TEXT : language;
}

void overlay_file_pack(struct overlay_file *file, struct slice text, enum language language)
{
    file->text.count = file->analysis.count = file->entity_table.count = 0;
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    text_record_write(zstd, text, &file->text);
    ZSTD_freeCCtx(zstd);

    struct analyser *analyser = analyser_new(grammar_specs);
    struct analysis_writer *writer = analysis_writer_new();
    const struct analysis *analysis = analyser_run(analyser, text, language);
    analysis_write(writer, analysis, &file->analysis);
    if (file->word_flags)
        g_hash_table_remove_all(file->word_flags);
    VECTOR_FOREACH (const struct word, word, &analysis->words.words)
        if (file->word_flags && word->flags)
            g_hash_table_insert(file->word_flags, g_strndup(word->text, word->length),
                                GUINT_TO_POINTER(word->flags));
    file->file.language = analysis->language;
    file->file.size = (int64_t)text.length;
    analysis_writer_free(writer);
    analyser_free(analyser);
}

/* Packs the uses of an entity that are on unchanged lines, at their new offsets. An edit elsewhere
 * may have made a local of the name, so a use that is now bound to one is dropped. */
static void carry_uses(const struct entity *entity, const line_map *map, struct source *edited,
                       byte_vector *packed)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits_of(edited, entity->name, hits);
    uint32_t previous = 0;
    struct reader reader = reader_of(entity->uses);
    for (struct entity_use use = {0}; entity_next_use(&reader, &use);) {
        struct entity_use moved = use;
        moved.offset = line_map_carry(map, use.offset);
        const struct hit *hit =
            vector_search(hits, &(struct hit){.offset = moved.offset}, hit_compare_offsets);
        if (moved.offset == NONE || (hit && hit->binding != NONE))
            continue;
        entity_put_use(packed, &moved, previous);
        previous = moved.offset;
    }
}

void overlay_file_carry_entities(struct overlay_file *file, struct source *stored)
{
    if (stored->precise.entities.count == 0)
        return;
    g_autoptr(Source) edited = source_new();
    source_load_overlay(edited, NULL, &file->file, file);
    g_autoptr(line_map) map = line_map_between(source_text(stored), source_text(edited));
    byte_vector uses = {0};
    VECTOR_FOREACH (const struct entity, entity, &stored->precise.entities) {
        uses.count = 0;
        if (!entity->is_local)
            carry_uses(entity, map, edited, &uses);
        struct entity carried = *entity;
        carried.uses = slice_of_bytes(&uses);
        if (uses.count)
            entity_put(&file->entity_table, &carried);
    }
    vector_release(&uses);
}

void source_load_buffer(struct source *source, struct snapshot *snapshot, const char *path,
                        struct slice text)
{
    struct overlay_file packed = {.file.path = store_keep_path(snapshot_store(snapshot), path)};
    overlay_file_pack(&packed, text, source_buffer_language(snapshot, path, text));
    source_load_overlay(source, NULL, &packed.file, &packed);
    overlay_file_release(&packed);
}
