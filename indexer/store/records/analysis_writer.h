/* Packs an analysis for the store. */
#ifndef SEXTANT_STORE_RECORDS_ANALYSIS_WRITER_H
#define SEXTANT_STORE_RECORDS_ANALYSIS_WRITER_H

#include "facts/analysis.h"
#include "util/bytes.h"

/* Working memory, kept from one file to the next. For one thread at a time. */
struct analysis_writer;

struct analysis_writer *analysis_writer_new(void);
void analysis_writer_free(struct analysis_writer *writer); /* accepts NULL */

/* Appends the record to `out`. The same analysis always gives the same bytes. */
void analysis_write(struct analysis_writer *writer, const struct analysis *analysis,
                    byte_vector *out);

#endif
