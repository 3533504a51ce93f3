/* How far a run has come. */
#ifndef SEXTANT_UPDATE_PIPELINE_PROGRESS_H
#define SEXTANT_UPDATE_PIPELINE_PROGRESS_H

#include <stdint.h>

struct update_progress {
    int64_t files_done, files_total; /* of the files that must be read */
    int64_t bytes_done, bytes_total;
};

#endif
