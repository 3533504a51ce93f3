#include "update/pipeline/worker.h"

#include "extract/analyser.h"
#include "git/objects.h"
#include "input/language.h"
#include "input/read.h"
#include "store/records/analysis_writer.h"
#include "store/records/saved_form.h"
#include "store/records/segment_builder.h"
#include "store/records/text_record.h"

enum { BATCH_BYTES = 1 << 20 };

/* The workspace is kept for the next file unless it has grown for one this large: fresh memory
 * costs as much as the lexer. */
enum { KEPT_FILES_PER_BUDGET = 16 };

/* Buffers that grow to the size of the largest file. */
struct scratch {
    byte_vector text, record;
    struct analysis_writer *packer;
};

struct worker {
    struct worker_pool *pool;
    struct id_run ids;
    struct scratch space;
    struct analyser *analyser;
    struct object_reader *objects;
    ZSTD_CCtx *zstd;
    struct segment_builder *builder;
    struct batch *records, *segment; /* being filled */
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
        worker_pool_send(worker->pool, g_steal_pointer(&worker->records));
}

static void send_segment(struct worker *worker)
{
    send_records(worker);
    if (!worker->segment)
        return;
    clear_workspace(worker);
    segment_builder_pack(worker->builder, &worker->segment->bytes);
    worker_pool_send(worker->pool, g_steal_pointer(&worker->segment));
}

/* `saved` is as for saved_form_write. */
static void pack_records(struct worker *worker, const struct analysis *analysis,
                         struct encoding encoding, struct slice saved, struct new_content *content)
{
    struct scratch *space = &worker->space;
    if (!space->packer)
        space->packer = analysis_writer_new();
    if (!worker->records)
        worker->records = worker_pool_new_batch(worker->pool, false);

    space->record.count = 0;
    content->lines = text_record_write(worker->zstd, analysis->text, &space->record);
    put_slice(&worker->records->bytes, slice_of_bytes(&space->record));

    space->record.count = 0;
    analysis_write(space->packer, analysis, &space->record);
    saved_form_write(worker->zstd, encoding, saved, &space->record);
    content->checksum = checksum_of(slice_of_bytes(&space->record));
    put_slice(&worker->records->bytes, slice_of_bytes(&space->record));
    *vector_push(&worker->records->contents) = *content;
}

/* As read_source_in. If git fails, so does the run. */
static const char *read_blob(struct worker *worker, const struct job *job)
{
    GError *error = NULL;
    byte_vector *text = &worker->space.text;
    if (object_read(worker->objects, job->blob->top, job->blob->id, NULL, text, &error))
        return is_binary_in(job->file->encoding.name, slice_of_bytes(text)) ? REASON_BINARY : NULL;
    g_prefix_error(&error, "cannot read a revision's %s: ", job->file->path);
    worker_pool_fail(worker->pool, error);
    return "git cannot read it";
}

static const char *read_file(struct worker *worker, struct tree_file *file)
{
    struct worker_pool *pool = worker->pool;
    struct stamp admitted = file->stamp;
    const char *problem = read_source_in(file->encoding.name, pool->root, file->path, file->is_link,
                                         pool->plan->size_limit, &worker->space.text, &file->stamp);
    GError *error = NULL;
    if (!check_no_shortage(problem, file->path, &error))
        worker_pool_fail(pool, error);
    if (problem || stamp_equal(admitted, file->stamp))
        return problem;
    /* The walk admitted it as it was then, and later walks will trust the new stamp. */
    g_autofree char *path = g_build_filename(pool->plan->root, file->path, NULL);
    return path_is_private(path, pool->plan->index_path) ? PROBLEM_PRIVATE : NULL;
}

static void do_job(struct worker *worker, struct job *job)
{
    struct worker_pool *pool = worker->pool;
    struct tree_file *file = job->file;
    g_autoptr(GBytes) converted = NULL;
    job->problem = job->blob ? read_blob(worker, job) : read_file(worker, file);
    struct slice bytes = slice_of_bytes(&worker->space.text);
    if (job->problem || (job->problem = read_convert(bytes, file->encoding.name, &converted))) {
        job->analyser = pipeline_analyser(LANGUAGE_TEXT, false, file->encoding);
        return;
    }
    struct slice text = converted ? slice_of_gbytes(converted) : bytes;
    struct slice saved = converted && !slice_equal(text, bytes) ? bytes : slice_of("");
    bool is_by_content = job->language == LANGUAGE_TEXT;
    enum language language = is_by_content ? language_of_text(file->path, text) : job->language;
    job->analyser = pipeline_analyser(language, is_by_content, file->encoding);
    struct new_content content = {.hash = content_hash_of(text), .analyser = job->analyser};
    if (saved.length) {
        job->analyser |= ANALYSER_CONVERTED;
        /* The record holds the bytes, and other bytes may give the same text. */
        content.analyser ^= (int64_t)XXH3_64bits(saved.data, saved.length);
    }
    bool is_new = worker_pool_claim(pool, &worker->ids, &content);
    job->content = content.id;
    if (!is_new)
        return;

    const struct analysis *analysis = analyser_run(worker->analyser, text, language);
    content.language = job->analysed_as = analysis->language;
    content.problem = job->limit = analysis->limit;
    content.definitions = analysis->definitions;
    content.occurrences = (uint32_t)analysis->occurrences.count;
    content.postings = segment_builder_add(worker->builder, content.id, analysis);
    pack_records(worker, analysis, file->encoding, saved, &content);
    if (!worker->segment)
        worker->segment = worker_pool_new_batch(pool, true);
    *vector_push(&worker->segment->contents) = content;
}

/* The postings that a worker may hold while it analyses a large file. */
static size_t room_beside(const struct worker_pool *pool, int64_t file_size)
{
    enum { MEMORY_PER_BYTE = 4 };
    return pool->budget - MIN((size_t)file_size * MEMORY_PER_BYTE, pool->budget / 4 * 3);
}

void *worker_run(void *worker_pool)
{
    struct worker_pool *pool = worker_pool;
    unsigned index = worker_pool_enter(pool);
    struct worker worker = {.pool = pool,
                            .analyser = analyser_new(grammar_specs),
                            .objects = object_reader_new(),
                            .zstd = ZSTD_createCCtx(),
                            .builder = segment_builder_new(pool->uses_huge_pages)};
    int64_t size = -1;
    for (struct job *job; (job = worker_pool_next_job(pool, index, size));) {
        size = job->file->stamp.size;
        if (size >= LARGE_FILE_BYTES &&
            segment_builder_is_full(worker.builder, room_beside(pool, size)))
            send_segment(&worker);
        do_job(&worker, job);
        if (size >= MAX(LARGE_FILE_BYTES, (int64_t)pool->budget / KEPT_FILES_PER_BUDGET))
            clear_workspace(&worker);
        if (segment_builder_is_full(worker.builder, pool->budget))
            send_segment(&worker);
        else if (worker.records && worker.records->bytes.count >= BATCH_BYTES)
            send_records(&worker);
    }
    send_segment(&worker);
    clear_workspace(&worker);
    analyser_free(worker.analyser);
    object_reader_free(worker.objects);
    ZSTD_freeCCtx(worker.zstd);
    segment_builder_free(worker.builder);
    worker_pool_leave(pool);
    return NULL;
}
