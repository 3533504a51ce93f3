#include "web/http/packed_body.h"

#include <assert.h>
#include <zlib.h>

/* Markup repeats itself so much that the quickest level saves most of it. */
enum { GZIP_LEVEL = 1, GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8, STEP_BYTES = 32 << 10 };

struct body_packer {
    z_stream stream;
    GString *packed;
};

struct body_unpacker {
    z_stream stream;
    GString *packed;
};

struct body_packer *body_packer_new(void)
{
    struct body_packer *packer = g_new0(struct body_packer, 1);
    packer->packed = g_string_new(NULL);
    if (deflateInit2(&packer->stream, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("cannot compress: out of memory");
    return packer;
}

static void pack(struct body_packer *packer, struct slice text, int flush)
{
    assert(text.length <= G_MAXUINT);
    z_stream *stream = &packer->stream;
    stream->next_in = (Bytef *)text.data;
    stream->avail_in = (uInt)text.length;
    do {
        char step[STEP_BYTES];
        stream->next_out = (Bytef *)step;
        stream->avail_out = sizeof step;
        deflate(stream, flush);
        g_string_append_len(packer->packed, step, (gssize)(sizeof step - stream->avail_out));
    } while (stream->avail_out == 0);
}

void body_packer_add(struct body_packer *packer, struct slice text)
{
    pack(packer, text, Z_NO_FLUSH);
}

GString *body_packer_finish(struct body_packer *packer, size_t *length)
{
    pack(packer, slice_of(""), Z_FINISH);
    *length = packer->stream.total_in;
    GString *packed = packer->packed;
    deflateEnd(&packer->stream);
    g_free(packer);
    return packed;
}

struct body_unpacker *body_unpacker_new(GString *packed)
{
    assert(packed->len <= G_MAXUINT);
    struct body_unpacker *unpacker = g_new(struct body_unpacker, 1);
    *unpacker = (struct body_unpacker){
        {.next_in = (Bytef *)packed->str, .avail_in = (uInt)packed->len}, packed};
    if (inflateInit2(&unpacker->stream, GZIP_WINDOW) != Z_OK)
        g_error("cannot decompress: out of memory");
    return unpacker;
}

void body_unpacker_free(struct body_unpacker *unpacker)
{
    inflateEnd(&unpacker->stream);
    g_string_free(unpacker->packed, TRUE);
    g_free(unpacker);
}

size_t body_unpacker_read(struct body_unpacker *unpacker, char *buffer, size_t size)
{
    unpacker->stream.next_out = (Bytef *)buffer;
    unpacker->stream.avail_out = (uInt)size;
    inflate(&unpacker->stream, Z_NO_FLUSH);
    return size - unpacker->stream.avail_out;
}
