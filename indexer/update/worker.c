#include "update/worker.h"

#include "store/analysis_writer.h"
#include "store/segment_builder.h"
#include "store/text_record.h"
#include "syntax/analyser.h"
#include "tree/language.h"
#include "tree/read.h"

enum { PARCEL_BYTES = 1 << 20 };

/* Buffers that grow to the size of the largest file. */
struct workspace {
    byte_vector text, record;
    struct analysis_writer *packer;
};

struct worker {
    struct crew *crew;
    struct id_run ids;
    struct workspace space;
    struct analyser *analyser;
    ZSTD_CCtx *zstd;
    struct segment_builder *builder;
    struct parcel *records, *segment; /* being filled */
};

static void clear_workspace(struct worker *worker)
{
    vector_release(&worker->space.text);
    vector_release(&worker->space.record);
    g_clear_pointer(&worker->space.packer, analysis_writer_free);
    analyser_trim(worker->analyser);
}

static void send_records(struct worker *worker)
{
    if (worker->records)
        crew_send(worker->crew, g_steal_pointer(&worker->records));
}

static void send_segment(struct worker *worker)
{
    send_records(worker);
    if (!worker->segment)
        return;
    segment_builder_pack(worker->builder, &worker->segment->bytes);
    crew_send(worker->crew, g_steal_pointer(&worker->segment));
}

static void pack_records(struct worker *worker, const struct analysis *analysis,
                         struct new_content *content)
{
    struct workspace *space = &worker->space;
    if (!space->packer)
        space->packer = analysis_writer_new();
    if (!worker->records)
        worker->records = crew_new_parcel(worker->crew, false);

    space->record.count = 0;
    content->lines = text_record_write(worker->zstd, analysis->text, &space->record);
    put_slice(&worker->records->bytes, slice_of_bytes(&space->record));

    space->record.count = 0;
    analysis_write(space->packer, analysis, &space->record);
    content->checksum = checksum_of(slice_of_bytes(&space->record));
    put_slice(&worker->records->bytes, slice_of_bytes(&space->record));
    *vector_push(&worker->records->contents) = *content;
}

static void do_job(struct worker *worker, struct job *job)
{
    struct crew *crew = worker->crew;
    struct file_state *file = &job->file;
    file->problem = read_source(crew->root, file->path, job->is_link, crew->plan->size_limit,
                                &worker->space.text, &file->stamp);
    if (file->problem)
        return;
    struct slice text = slice_of_bytes(&worker->space.text);
    bool is_by_content = job->language == LANGUAGE_TEXT;
    enum language language = is_by_content ? language_of_text(file->path, text) : job->language;
    file->analyser = analyser_identity(language, is_by_content);
    struct new_content content = {.hash = content_hash_of(text), .analyser = file->analyser};
    if (!crew_claim(crew, &worker->ids, &content.hash, content.analyser, &file->content))
        return;

    const struct analysis *analysis = analyser_run(worker->analyser, text, language);
    content.language = analysis->language;
    content.id = file->content;
    content.problem = job->limit = analysis->limit;
    content.definitions = analysis->definitions;
    content.occurrences = (uint32_t)analysis->occurrences.count;
    content.postings = segment_builder_add(worker->builder, content.id, analysis);
    pack_records(worker, analysis, &content);
    if (!worker->segment)
        worker->segment = crew_new_parcel(crew, true);
    *vector_push(&worker->segment->contents) = content;
}

void worker_run(struct crew *crew, unsigned index)
{
    struct worker worker = {.crew = crew,
                            .analyser = analyser_new(grammar_specs),
                            .zstd = ZSTD_createCCtx(),
                            .builder = segment_builder_new()};
    size_t budget = (size_t)crew->plan->memory / crew->size;
    int64_t size = -1;
    for (struct job *job; (job = crew_next_job(crew, index, size));) {
        size = job->file.stamp.size;
        do_job(&worker, job);
        if (size >= LARGE_FILE_BYTES)
            clear_workspace(&worker);
        if (segment_builder_is_full(worker.builder, budget))
            send_segment(&worker);
        else if (worker.records && worker.records->bytes.count >= PARCEL_BYTES)
            send_records(&worker);
    }
    clear_workspace(&worker);
    send_segment(&worker);
    analyser_free(worker.analyser);
    ZSTD_freeCCtx(worker.zstd);
    segment_builder_free(worker.builder);
    crew_leave(crew);
}
