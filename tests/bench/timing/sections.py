"""The measurements. Each yields rows that set Sextant beside a peer."""

import copy
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .measure import Command, Cost, Failure, race, run
from .tools import Global, Sextant, Tool


class Row(NamedTuple):
    work: str
    peer: str
    ours: float
    theirs: float
    unit: Callable[[float], str]

    def markdown(self) -> str:
        cells = (self.work, self.peer, self.unit(self.ours), self.unit(self.theirs))
        return f"| {' | '.join(cells)} | {self.ours / self.theirs:.2f} |"


def seconds(value: float) -> str:
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.2f} ms"


def megabytes(value: float) -> str:
    return f"{value / 1e6:,.1f} MB"


def index(sextant: Sextant, peer: Global, repeats: int) -> Iterator[Row]:
    ours, theirs = race([sextant.rebuild, peer.rebuild], repeats)
    yield Row("Index, wall time", "`gtags`", ours.wall, theirs.wall, seconds)
    yield Row("Index, CPU time", "`gtags`", ours.cpu, theirs.cpu, seconds)
    yield Row("Index, peak memory", "`gtags`", ours.memory, theirs.memory, megabytes)
    yield Row("Index, size on disk", "`gtags`", sextant.size(), peer.size(), megabytes)


def threads(sextant: Sextant, repeats: int) -> Iterator[Row]:
    single = copy.copy(sextant)
    single.threads = 1

    def on_one_core() -> Cost:
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {min(cores)})
        cost = single.rebuild()
        os.sched_setaffinity(0, cores)
        return cost

    # Even with -j1 the writer is a thread of its own, which a second core would take.
    many, one, pinned = race([sextant.rebuild, single.rebuild, on_one_core], repeats)
    work = f"Index, `-j{sextant.threads}`"
    yield Row(work, "`-j1` on one core", many.wall, pinned.wall, seconds)
    yield Row(work, "`-j1`, its writer on another core", many.wall, one.wall, seconds)
    yield Row("CPU time of the writer's thread", "all threads", many.main_cpu, many.cpu, seconds)


def rare_name(sextant: Sextant, peer: Global) -> str:
    """A name from the middle of Global's list, of which both tools show one definition."""
    names = output_lines(peer.defined_names())
    for name in names[len(names) // 2 :]:
        if all(len(output_lines(tool.definitions(name))) == 1 for tool in (peer, sextant)):
            return name
    raise Failure("no name has a single definition: give one with --rare")


def output_lines(command: Command) -> list[str]:
    result = subprocess.run(
        command.arguments,
        cwd=command.directory,
        env=command.environment,
        capture_output=True,
        check=False,
    )
    return os.fsdecode(result.stdout).splitlines()


def lookup(work: str, ours: Command, theirs: Command, peer: str, repeats: int) -> Row:
    """Shows the lines that each tool prints, since they do not find quite the same."""
    entrants = [partial(run, ours), partial(run, theirs)]
    race(entrants, 1)  # warms the cache
    mine, other = race(entrants, repeats)
    return Row(
        f"`{work}`, lines: {mine.lines:,.0f}",
        f"`{peer}`, lines: {other.lines:,.0f}",
        mine.wall,
        other.wall,
        seconds,
    )


def lookups(
    sextant: Sextant, peer: Tool, rare: str, common: list[str], repeats: int
) -> Iterator[Row]:
    find, refer = ("global -x", "global -rx")
    if not isinstance(peer, Global):
        find, refer = ("cscope -dL -1", "cscope -dL -0")
    yield lookup(f"def {rare}", sextant.definitions(rare), peer.definitions(rare), find, repeats)
    for name in common:
        ours, theirs = sextant.references(name), peer.references(name)
        yield lookup(f"refs {name}", ours, theirs, refer, repeats)


def inferred(
    sextant: Sextant, peer: Global, made: list[str], missing: list[str], bar: str, repeats: int
) -> Iterator[Row]:
    """Definitions that only macros make, and names that have none, beside references to `bar`."""
    for name in made + missing:
        # Otherwise an empty answer would time a walk of the tree.
        ours = sextant.sextant("def", name, "--as-indexed")._replace(status=int(name in missing))
        yield lookup(f"def {name}", ours, peer.references(bar), f"global -rx {bar}", repeats)


def drop_in(
    sextant: Sextant, peer: Global, rare: str, common: list[str], repeats: int
) -> Iterator[Row]:
    """`sextant global`, beside Sextant's own command and beside the real program."""
    questions = [("-x", rare, "def")] + [("-rx", name, "refs") for name in common]
    for flags, name, own in questions:
        ours, work = sextant.as_global(flags, name), f"global {flags} {name}"
        yield lookup(work, ours, sextant.sextant(own, name), f"sextant {own}", repeats)
        yield lookup(work, ours, peer.command(peer.program, flags, name), "global", repeats)


def updates(sextant: Sextant, peer: Global, files: list[Path], repeats: int) -> Iterator[Row]:
    """Edits `files`, so the tools must be working on a copy."""

    def edit(paths: list[Path]) -> None:
        # gtags compares times in whole seconds.
        time.sleep(1.1)
        for number, path in enumerate(paths):
            with path.open("a") as file:
                file.write(f"\nint edited_{number}_{time.time_ns()};\n")
        time.sleep(1.1)

    entrants = [sextant.update, peer.update]
    ours, theirs = race(entrants, repeats)
    yield Row("Update, no change", "`gtags -i`", ours.wall, theirs.wall, seconds)
    ours, theirs = race(entrants, repeats, partial(edit, files))
    yield Row(f"Update, {len(files)} changed files", "`gtags -i`", ours.wall, theirs.wall, seconds)
    save = ("--single-update", str(files[0]))
    commands = sextant.as_global(*save), peer.command(peer.program, *save)
    ours, theirs = race([partial(run, c) for c in commands], repeats, partial(edit, files[:1]))
    yield Row("Update, one saved file", "`global --single-update`", ours.wall, theirs.wall, seconds)
