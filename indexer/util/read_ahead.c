#include "util/read_ahead.h"

#include "util/parallel.h"

enum { BATCH_BYTES = 2 << 20 };

struct transfer {
    const struct read_ahead *job;
    byte_vector reading, writing;
    bool has_more, wants_more;
};

static void take_step(size_t index, void *data)
{
    struct transfer *transfer = data;
    const struct read_ahead *job = transfer->job;
    if (index == 0)
        for (struct reader batch = reader_of(slice_of_bytes(&transfer->writing));
             batch.left && transfer->wants_more;)
            transfer->wants_more = job->write(&batch, job->data);
    else
        while (transfer->has_more && transfer->reading.count < BATCH_BYTES)
            transfer->has_more = job->read(&transfer->reading, job->data);
}

void read_ahead_run(const struct read_ahead *job)
{
    struct transfer transfer = {job, .has_more = true, .wants_more = true};
    do {
        parallel_for(2, 0, take_step, &transfer);
        byte_vector written = transfer.writing;
        transfer.writing = transfer.reading;
        transfer.reading = written;
        transfer.reading.count = 0;
    } while (transfer.writing.count && transfer.wants_more);
    vector_release(&transfer.reading);
    vector_release(&transfer.writing);
}
