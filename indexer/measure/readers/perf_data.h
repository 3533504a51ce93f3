/* perf's own recordings, which are read by running `perf script` on them. */
#ifndef SEXTANT_MEASURE_READERS_PERF_DATA_H
#define SEXTANT_MEASURE_READERS_PERF_DATA_H

#include "measure/readers/samples.h"

#define PERF_DATA_MAGIC "PERFILE2"

bool perf_data_read(const char *path, struct samples *samples, GError **error);

#endif
