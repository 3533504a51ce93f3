#include "store/records/saved_form.h"

#include "store/records/text_record.h"

enum { LEVEL = 1 };

void saved_form_write(ZSTD_CCtx *zstd, struct encoding declared, struct slice bytes,
                      byte_vector *out)
{
    if (!declared.name && !bytes.length)
        return;
    put_slice(out, slice_of(declared.name ? declared.name : ""));
    put_varint(out, declared.is_gits);
    put_varint(out, bytes.length);
    size_t bound = ZSTD_compressBound(bytes.length);
    g_autofree char *packed = g_malloc(bound);
    size_t length =
        bytes.length ? ZSTD_compressCCtx(zstd, packed, bound, bytes.data, bytes.length, LEVEL) : 0;
    if (ZSTD_isError(length))
        g_error("cannot compress: %s", ZSTD_getErrorName(length)); /* out of memory */
    put_slice(out, (struct slice){packed, length});
}

struct saved_form saved_form_read(struct reader *reader)
{
    struct saved_form form = {0};
    if (!reader->left)
        return form;
    struct slice name = get_slice(reader);
    g_autofree char *copy = name.length ? slice_dup(name) : NULL;
    form.declared = (struct encoding){g_intern_string(copy), get_bounded(reader, 1)};
    form.size = get_bounded(reader, TEXT_SIZE_MAX);
    form.packed = get_slice(reader);
    return form;
}

bool saved_form_unpack(const struct saved_form *form, GString *out)
{
    size_t start = out->len;
    g_string_set_size(out, start + form->size);
    return ZSTD_decompress(out->str + start, form->size, form->packed.data, form->packed.length) ==
           form->size;
}
