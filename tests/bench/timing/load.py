"""Keeps a server busy with wrk while its index changes, and watches its memory."""

import re
import statistics
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from timing.measure import Failure

SCRIPT = """
local targets = {%s}
local turn = 0
request = function()
  turn = turn + 1
  return wrk.format(nil, targets[turn %% #targets + 1])
end
"""
SECONDS_PER_SAMPLE = 0.1
NOISE = 0.05  # of the memory: what the requests in flight and the allocator move it by


class Phase(NamedTuple):
    name: str
    requests: int
    reindexes: int
    errors: list[str]
    megabytes: list[float]


def own_megabytes(pid: int) -> float:
    """Without the pages of mapped files, which are the kernel's to drop."""
    found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    assert found
    return int(found[1]) * 1024 / 1e6


class Load:
    def __init__(
        self, pid: int, address: str, targets: list[str], script: Path, reindex: Callable[[int], None]
    ) -> None:
        script.write_text(SCRIPT % ",".join(f'"{each}"' for each in targets))
        self.wrk = ["wrk", "-t1", "-c64", "--timeout=10s", "-s", str(script), f"http://{address}/"]
        self.pid = pid
        self.reindex = reindex
        self.turn = 0

    def sample(self, wrk: "subprocess.Popen[str]") -> list[float]:
        megabytes = []
        while wrk.poll() is None:
            megabytes.append(own_megabytes(self.pid))
            time.sleep(SECONDS_PER_SAMPLE)
        return megabytes

    def run(self, name: str, seconds: int) -> Phase:
        first_turn = self.turn
        with (
            subprocess.Popen([*self.wrk, f"-d{seconds}s"], stdout=subprocess.PIPE, text=True) as wrk,
            ThreadPoolExecutor() as threads,
        ):
            megabytes = threads.submit(self.sample, wrk)
            while not megabytes.done():
                self.reindex(self.turn)
                self.turn += 1
            report = wrk.communicate()[0]
        requests = re.search(r"(\d+) requests in", report)
        if not requests:
            raise Failure(f"wrk failed:\n{report}")
        errors = re.findall(r"(?:Socket errors|Non-2xx or 3xx responses):.*", report)
        return Phase(name, int(requests[1]), self.turn - first_turn, errors, megabytes.result())


def report_load(files: int, phases: list[Phase]) -> None:
    """Caches fill ever more slowly; a leak takes as much in the last quarter as in the others."""
    print(f"\nwrk, 64 connections, {files:,} files:\n\n"
          "| Phase | Requests | Reindexes | Errors | Median MB | Peak MB |\n|---|--:|--:|---|--:|--:|")
    for phase in phases:
        print(f"| {phase.name} | {phase.requests:,} | {phase.reindexes} | "
              f"{'; '.join(phase.errors) or 'none'} | {statistics.median(phase.megabytes):.1f} | "
              f"{max(phase.megabytes):.1f} |")
    *earlier, last = (statistics.median(phase.megabytes) for phase in phases[1:])
    growth = last / max(earlier[:2]) - 1
    print(f"\nThe last quarter against the first half: {growth:+.1%}, "
          + ("which is growth" if growth > NOISE else f"no growth (noise is {NOISE:.0%})"))
