#include "cli/output/session.h"

bool session_flush(struct session *session)
{
    snapshot_pause(session->snapshot);
    return output_flush(&session->output);
}

bool session_pass_over(struct session *session, size_t count)
{
    struct bounds *bounds = &session->bounds;
    if (bounds->rows + count > bounds->skip && bounds->shown < bounds->limit &&
        session->output.text->len < bounds->byte_limit)
        return false;
    bounds->rows += count;
    return true;
}

bool session_admit_row(struct session *session)
{
    if (session_pass_over(session, 1))
        return false;
    session->bounds.rows++;
    session->bounds.shown++;
    return true;
}

size_t session_rows_left(const struct session *session)
{
    const struct bounds *bounds = &session->bounds;
    return bounds->rows - MIN(bounds->rows, bounds->skip + bounds->shown);
}
