/* Makes the stored records of a text, as the indexer does. */
#ifndef SEXTANT_FUZZ_PACKING_H
#define SEXTANT_FUZZ_PACKING_H

#include "facts/analysis.h"
#include "store/records/text_record.h"

/* The caller owns each result. Its memory ends with its bytes, so that ASan sees an overrun. */
GBytes *pack_text(struct slice text);
GBytes *pack_analysis(const struct analysis *analysis);

struct slice packed_slice(GBytes *packed);

#endif
