/* A file's text as it is stored: zstd frames of whole lines, each after its size, its count of
 * lines and its filter. Showing one line costs one frame. */
#ifndef SEXTANT_STORE_RECORDS_TEXT_RECORD_H
#define SEXTANT_STORE_RECORDS_TEXT_RECORD_H

#include "util/bytes.h"

#include <zstd.h>

/* No setting lets a larger file in: offsets have 32 bits, and SQLite's values end at 1 GB. */
enum { TEXT_SIZE_MAX = 512 << 20 };

/* Appends the record to `out`, and returns the number of lines. */
uint32_t text_record_write(ZSTD_CCtx *zstd, struct slice text, byte_vector *out);

struct text_frame {
    struct slice packed;
    struct slice frame_filter; /* see store/records/frame_filter.h */
    uint32_t start, end;       /* in the text */
    uint32_t first_line;       /* from 1 */
    bool is_unpacked;
};

/* Zero is ready for text_record_open, which may be called again and again. */
struct text_record {
    VECTOR(struct text_frame) frames;
    byte_vector text; /* as long as the whole text, but filled only where frames are unpacked */
    uint32_t lines;
    ZSTD_DCtx *zstd;
    bool is_damaged;
};

/* Borrows `bytes`. A damaged record reads as empty, or as blanks. */
void text_record_open(struct text_record *record, struct slice bytes);
void text_record_release(struct text_record *record);

/* The frame that holds an offset or a line, unpacked; NULL if the text ends before it. */
const struct text_frame *text_record_frame_at(struct text_record *record, uint32_t offset);
const struct text_frame *text_record_frame_of_line(struct text_record *record, uint32_t line);

/* A stretch of the text. One that passes the end marks the record damaged, and is empty. */
struct slice text_record_range(struct text_record *record, uint32_t offset, uint32_t length);

/* Whether each frame's filter is that of its text. */
bool text_record_has_true_filters(struct text_record *record);

#endif
