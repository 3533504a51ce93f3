#include "update/changes.h"

#include "input/language.h"
#include "input/read.h"

#include <errno.h>

static bool is_binary(const struct file_state *file)
{
    return g_strcmp0(file->problem, REASON_BINARY) == 0;
}

static struct file_state state_of(const struct tree_file *file)
{
    return (struct file_state){.path = file->path, .stamp = file->stamp, .problem = file->problem};
}

static struct file_state state_after(const struct job *job)
{
    return (struct file_state){job->file->path, job->file->stamp, job->content,
                               job->analyser,   job->analysed_as, job->problem};
}

/* Orders the known file at `index` against `path`; past the last, it is greater. */
static int compare_known(const file_state_vector *known, size_t index, const char *path)
{
    return index < known->count ? strcmp(known->items[index].path, path) : 1;
}

/* Whether an unchanged file, whose path says `language`, would be read and analysed as it was. */
static bool is_analysed_alike(const struct file_state *old, enum language language,
                              struct encoding encoding)
{
    if (!old->content)
        return is_binary(old) && old->analyser == pipeline_analyser(LANGUAGE_TEXT, false, encoding);
    bool is_by_content = language == LANGUAGE_TEXT;
    return (old->analyser & ~ANALYSER_CONVERTED) ==
           pipeline_analyser(is_by_content ? old->language : language, is_by_content, encoding);
}

void changes_plan(struct tree *tree, const file_state_vector *known,
                  const char *const *language_rules, job_vector *jobs)
{
    size_t at = 0;
    VECTOR_FOREACH (struct tree_file, file, &tree->files) {
        int order;
        while ((order = compare_known(known, at, file->path)) < 0)
            at++;
        const struct file_state *old = order == 0 ? &known->items[at] : NULL;
        enum language language = language_of_path(file->path, language_rules);
        bool is_current = old && stamp_equal(old->stamp, file->stamp) &&
                          is_analysed_alike(old, language, file->encoding);
        if (!file->problem && !is_current)
            *vector_push(jobs) = (struct job){.file = file, .language = language};
    }
}

/* `old` and `job` may be NULL. */
static void note_problem(problem_vector *problems, const struct file_state *old,
                         const struct file_state *now, const struct job *job)
{
    if (now->problem && !is_binary(now))
        *vector_push(problems) =
            (struct met_problem){.problem = {(char *)now->path, (char *)now->problem, true},
                                 .is_known = old && g_strcmp0(old->problem, now->problem) == 0};
    else if (job && job->limit)
        *vector_push(problems) =
            (struct met_problem){.problem = {(char *)now->path, (char *)job->limit, false},
                                 .former_content = old ? old->content : 0};
}

/* Either state may be NULL. */
static void record(struct publication *publication, const struct file_state *old,
                   const struct file_state *now)
{
    int64_t before = old ? old->content : 0;
    int64_t after = now ? now->content : 0;
    struct run_report *report = &publication->report;
    report->added += !before && after;
    report->removed += before && !after;
    report->changed += before && after && before != after;
    report->unchanged += after && before == after;
    publication->must_purge |= before && now && problem_withholds(now->problem);

    if (old && now && before == after && old->stamp.size == now->stamp.size &&
        old->stamp.mtime == now->stamp.mtime && old->analyser == now->analyser &&
        g_strcmp0(old->problem, now->problem) == 0) {
        if (!stamp_equal(old->stamp, now->stamp))
            *vector_push(&publication->restamped) = *now;
        return;
    }
    if (old)
        *vector_push(&publication->removed) = old->path;
    if (now)
        *vector_push(&publication->added) = *now;
}

void changes_collect(const struct tree *tree, const file_state_vector *known,
                     const job_vector *jobs, struct publication *publication,
                     problem_vector *problems)
{
    size_t at = 0;
    size_t next_job = 0;
    VECTOR_FOREACH (const struct tree_file, file, &tree->files) {
        int order;
        while ((order = compare_known(known, at, file->path)) < 0)
            record(publication, &known->items[at++], NULL);
        const struct file_state *old = order == 0 ? &known->items[at++] : NULL;
        const struct job *job = next_job < jobs->count && jobs->items[next_job].file == file
                                    ? &jobs->items[next_job++]
                                    : NULL;
        struct file_state now = job                     ? state_after(job)
                                : file->problem || !old ? state_of(file)
                                                        : *old;
        record(publication, old, &now);
        note_problem(problems, old, &now, job);
    }
    while (at < known->count)
        record(publication, &known->items[at++], NULL);
}

void changes_compare(const file_state_vector *known, const file_state_vector *files,
                     struct publication *publication)
{
    size_t at = 0;
    VECTOR_FOREACH (const struct file_state, file, files) {
        int order;
        while ((order = compare_known(known, at, file->path)) < 0)
            record(publication, &known->items[at++], NULL);
        record(publication, order == 0 ? &known->items[at++] : NULL, file);
    }
    while (at < known->count)
        record(publication, &known->items[at++], NULL);
}

bool changes_drop_secret(const char *root, const file_state_vector *known,
                         bool (*is_listed)(const char *path, const void *data), const void *data)
{
    VECTOR_FOREACH (const struct file_state, file, known) {
        if (!file->content || is_listed(file->path, data))
            continue;
        g_autofree char *path = g_build_filename(root, file->path, NULL);
        struct stat status;
        if (lstat(path, &status) == 0 ? !S_ISDIR(status.st_mode) : errno == EACCES)
            return true;
    }
    return false;
}
