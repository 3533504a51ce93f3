#include "query/source_buffer.h"

#include "query/source_parts.h"
#include "store/analysis_writer.h"
#include "syntax/analyser.h"
#include "tree/language.h"

void source_load_buffer(struct source *source, const char *path, struct slice text)
{
    source->packed_text.count = source->packed_analysis.count = 0;
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    text_record_write(zstd, text, &source->packed_text);
    ZSTD_freeCCtx(zstd);

    struct analyser *analyser = analyser_new();
    struct analysis_writer *writer = analysis_writer_new();
    analysis_write(writer, analyser_run(analyser, text, language_of_path(path)),
                   &source->packed_analysis);
    analysis_writer_free(writer);
    analyser_free(analyser);
    source_open_records(source, NULL, path);
}
