#include "query/files/status.h"
#include "web/http/health.h"
#include "web/pages/pages.h"

#define MEDIA_PROMETHEUS "text/plain; version=0.0.4; charset=utf-8"

static void write_gauge(GString *out, const char *name, const char *help, double value)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(out, "# HELP sextant_index_%s %s\n", name, help);
    g_string_append_printf(out, "# TYPE sextant_index_%s gauge\n", name);
    g_string_append_printf(out, "sextant_index_%s %s\n", name,
                           g_ascii_formatd(number, sizeof number, "%.15g", value));
}

static void begin_metrics(struct reply *reply, bool is_readable)
{
    reply_reset(reply, HTTP_OK, MEDIA_PROMETHEUS);
    write_gauge(reply->body, "up", "Whether the index can be read.", is_readable);
}

bool page_metrics(const struct request *request, struct reply *reply, GError **error)
{
    struct index_status status;
    if (!health_check(request->snapshot, error) || !query_status(request->snapshot, &status, error))
        return false;
    int64_t now = g_get_real_time() / G_USEC_PER_SEC;
    const struct {
        const char *name, *help;
        int64_t value;
    } gauges[] = {
        {"age_seconds", "Time since the last run ended.", now - status.last_run.finished},
        {"generation", "The generation that is served.", status.generation},
        {"size_bytes", "Size of the index on disk.", status.index_bytes},
        {"source_bytes", "Size of the indexed files.", status.source_bytes},
        {"files", "Files indexed.", status.files},
        {"skipped_files", "Files left out.", status.skipped},
        {"lines", "Lines indexed.", status.lines},
        {"definitions", "Definitions indexed.", status.definitions},
        {"occurrences", "Occurrences of names indexed.", status.occurrences},
        {"segments", "Segments of postings.", status.segments},
    };

    begin_metrics(reply, true);
    for (size_t i = 0; i < G_N_ELEMENTS(gauges); i++)
        write_gauge(reply->body, gauges[i].name, gauges[i].help, (double)gauges[i].value);
    write_gauge(reply->body, "last_run_duration_seconds", "Wall time of the last run.",
                (double)status.last_run.duration_ms / 1000);
    return true;
}

/* Still a successful scrape, so that a lost index can be told from a lost server. */
void page_metrics_failure(G_GNUC_UNUSED const struct request *request, struct reply *reply,
                          G_GNUC_UNUSED const GError *error)
{
    begin_metrics(reply, false);
}
