#include "packing.h"

#include "store/records/analysis_writer.h"

static GBytes *take(byte_vector *bytes)
{
    GBytes *exact = g_bytes_new(bytes->items, bytes->count);
    vector_release(bytes);
    return exact;
}

GBytes *pack_text(struct slice text)
{
    static ZSTD_CCtx *zstd;
    if (!zstd)
        zstd = ZSTD_createCCtx();
    byte_vector record = {0};
    text_record_write(zstd, text, &record);
    return take(&record);
}

GBytes *pack_analysis(const struct analysis *analysis)
{
    static struct analysis_writer *writer;
    if (!writer)
        writer = analysis_writer_new();
    byte_vector record = {0};
    analysis_write(writer, analysis, &record);
    return take(&record);
}

struct slice packed_slice(GBytes *packed)
{
    return (struct slice){g_bytes_get_data(packed, NULL), g_bytes_get_size(packed)};
}
