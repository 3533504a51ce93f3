#include "query/source_buffer.h"

#include "query/source_parts.h"
#include "query/status.h"
#include "store/analysis_writer.h"
#include "syntax/analyser.h"
#include "tree/language.h"

static enum language language_of(struct query *query, const char *path, struct slice text)
{
    struct settings settings = {0};
    query_settings(query, &settings, NULL); /* a damaged index fails the next question */
    enum language language = language_of_path(path, settings_list(&settings, SETTING_LANGUAGE));
    settings_clear(&settings);
    return language == LANGUAGE_TEXT ? language_of_text(path, text) : language;
}

enum language source_buffer_override(struct query *query, const char *path, struct slice text,
                                     uint64_t declared)
{
    declared &= ~(BIT(LANGUAGE_TEXT) | BIT(LANGUAGE_C_OR_CXX));
    enum language usual = language_of(query, path, text);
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

void source_load_buffer(struct source *source, struct query *query, const char *path,
                        struct slice text)
{
    source_load_buffer_as(source, query, path, text, LANGUAGE_TEXT);
}

void source_load_buffer_as(struct source *source, struct query *query, const char *path,
                           struct slice text, enum language language)
{
    if (language == LANGUAGE_TEXT)
        language = language_of(query, path, text);
    source->packed_text.count = source->packed_analysis.count = 0;
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    text_record_write(zstd, text, &source->packed_text);
    ZSTD_freeCCtx(zstd);

    struct analyser *analyser = analyser_new(grammar_specs);
    struct analysis_writer *writer = analysis_writer_new();
    analysis_write(writer, analyser_run(analyser, text, language), &source->packed_analysis);
    analysis_writer_free(writer);
    analyser_free(analyser);
    source_open_records(source, NULL, path);
}
