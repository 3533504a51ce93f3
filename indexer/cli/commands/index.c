/* Linked into both programs: `sextant` lists the commands, and index_main.c carries them out. */
#include "cmdline/command.h"

const struct command index_command = {
    .name = "index",
    .operand = "DIR",
    .operand_is_optional = true,
    .summary = "index a source tree, or bring its index up to date",
    .examples = "  sextant index ~/src/linux\n"
                "  sextant index                  update the nearest index, or start one here\n"
                "  sextant index --watch          and then again at each save\n"
                "  sextant index /usr/include --db ~/include.db -j2\n"
                "  git ls-files '*.c' '*.h' | sextant index --files-from -\n"
                "  sextant index /srv/src --projects --exclude 'build/' --exclude '*.log'\n"
                "  sextant index --revisions 'v*' --revisions 'stable-*'\n"
                "  sextant index /srv/src --shard 3/8 --db shards/3.db\n"
                "  sextant index --quiet          repeat that from cron: the index remembers\n",
    .options =
        "jobs only watch shard files-from projects revisions exclude no-gitignore no-dotfiles "
        "no-file-links no-folder-links follow-links language encoding max-file-size memory "
        "compile-commands clang-flags no-clang clang-timeout clang-memory forget force wait quiet "
        "db",
    .program = "sextant-index",
};

const struct command merge_command = {
    .name = "merge",
    .operand = "SHARD...",
    .summary = "publish the shards of 'index --shard' as one index",
    .examples = "  sextant index /src --shard 1/2 --db 1.db     on one machine\n"
                "  sextant index /src --shard 2/2 --db 2.db     on another\n"
                "  sextant merge 1.db 2.db --db index.db\n"
                "  sextant merge shards/*.db --root /mnt/src --db index.db\n",
    .options = "root force wait quiet db",
    .program = "sextant-index",
};
