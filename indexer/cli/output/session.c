#include "cli/output/session.h"

bool session_flush(struct session *session)
{
    snapshot_pause(session->snapshot);
    return output_flush(&session->output);
}
