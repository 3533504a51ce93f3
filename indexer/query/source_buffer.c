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
    return language == LANGUAGE_TEXT ? language_of_text(text) : language;
}

void source_load_buffer(struct source *source, struct query *query, const char *path,
                        struct slice text)
{
    source->packed_text.count = source->packed_analysis.count = 0;
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    text_record_write(zstd, text, &source->packed_text);
    ZSTD_freeCCtx(zstd);

    struct analyser *analyser = analyser_new(grammar_specs);
    struct analysis_writer *writer = analysis_writer_new();
    analysis_write(writer, analyser_run(analyser, text, language_of(query, path, text)),
                   &source->packed_analysis);
    analysis_writer_free(writer);
    analyser_free(analyser);
    source_open_records(source, NULL, path);
}
