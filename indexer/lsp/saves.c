#include "lsp/saves.h"

#include "util/process.h"
#include "util/vector.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 2000 };

struct update {
    GPid process;
    int messages; /* its stderr: a file, since a pipe could fill or lose its reader */
};

struct saves {
    VECTOR(struct update) running;
    char *failure;
};

struct saves *saves_new(void)
{
    return g_new0(struct saves, 1);
}

void saves_free(struct saves *saves)
{
    VECTOR_FOREACH (const struct update, update, &saves->running)
        close(update->messages);
    vector_release(&saves->running);
    g_free(saves->failure);
    g_free(saves);
}

bool saves_add(struct saves *saves, struct index_choice index, const char *file, GError **error)
{
    g_autofree char *program = program_find("sextant-index", error);
    if (!program)
        return false;
    const char *argv[] = {
        program,      "--quiet", "--db", index.db, "--only", file, index.config ? "--config" : NULL,
        index.config, NULL};
    struct update update = {.messages = memfd_create("messages", MFD_CLOEXEC)};
    if (update.messages < 0)
        return fail(error, ERROR_FAILED, "cannot update %s: %s", file, g_strerror(errno));
    if (!g_spawn_async_with_fds(NULL, (char **)argv, NULL,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                                &update.process, -1, -1, update.messages, error)) {
        close(update.messages);
        return false;
    }
    *vector_push(&saves->running) = update;
    return true;
}

static void note_failure(struct saves *saves, const struct update *update)
{
    char text[MESSAGE_BYTES] = "";
    bool has_text = pread(update->messages, text, sizeof text - 1, 0) > 0;
    const char *cause = g_str_has_prefix(text, "sextant: ") ? strchr(text, ' ') + 1 : text;
    g_free(saves->failure);
    saves->failure = g_strchomp(g_strconcat(
        "a saved file was not indexed: ", has_text ? cause : "sextant-index was ended", NULL));
}

bool saves_are_over(struct saves *saves)
{
    for (size_t i = saves->running.count; i-- > 0;) {
        struct update *update = &saves->running.items[i];
        int status = 0;
        if (waitpid(update->process, &status, WNOHANG) == 0)
            continue;
        if (status != 0)
            note_failure(saves, update);
        close(update->messages);
        *update = saves->running.items[--saves->running.count];
    }
    return saves->running.count == 0;
}

char *saves_take_failure(struct saves *saves)
{
    saves_are_over(saves);
    return g_steal_pointer(&saves->failure);
}
