#include "snapshot/source_buffer.h"

#include "extract/analyser.h"
#include "input/language.h"
#include "snapshot/source_parts.h"
#include "store/records/analysis_writer.h"

static enum language language_of(struct snapshot *snapshot, const char *path, struct slice text)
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
    enum language usual = language_of(snapshot, path, text);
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

enum language pack_buffer(struct snapshot *snapshot, const char *path, struct slice text,
                          enum language language, byte_vector *packed_text,
                          byte_vector *packed_analysis, GHashTable *word_flags)
{
    packed_text->count = packed_analysis->count = 0;
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    text_record_write(zstd, text, packed_text);
    ZSTD_freeCCtx(zstd);

    struct analyser *analyser = analyser_new(grammar_specs);
    struct analysis_writer *writer = analysis_writer_new();
    const struct analysis *analysis = analyser_run(
        analyser, text, language == LANGUAGE_TEXT ? language_of(snapshot, path, text) : language);
    analysis_write(writer, analysis, packed_analysis);
    VECTOR_FOREACH (const struct word, word, &analysis->words.words)
        if (word_flags && word->flags)
            g_hash_table_insert(word_flags, g_strndup(word->text, word->length),
                                GUINT_TO_POINTER(word->flags));
    language = analysis->language;
    analysis_writer_free(writer);
    analyser_free(analyser);
    return language;
}

void source_load_buffer(struct source *source, struct snapshot *snapshot, const char *path,
                        struct slice text)
{
    struct indexed_file file = {store_keep_path(snapshot_store(snapshot), path),
                                .size = (int64_t)text.length};
    file.language = pack_buffer(snapshot, path, text, LANGUAGE_TEXT, &source->packed_text,
                                &source->packed_analysis, NULL);
    source_open_records(source, NULL, &file);
}
