"""The CPU time of `sextant changes`, git's included, on commits drawn from an indexed tree's newest."""

import argparse
import random
import resource
import statistics
import subprocess


def cpu_so_far() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds(*command: str) -> float:
    start = cpu_so_far()
    status = subprocess.run(command, capture_output=True).returncode
    assert status in (0, 1), command
    return cpu_so_far() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Run it in the tree.")
    parser.add_argument("sextant")
    program = parser.parse_args().sextant
    newest = subprocess.check_output(["git", "rev-list", "--no-merges", "--max-count=2500", "HEAD"], text=True)
    commits = random.Random(1).sample(newest.split(), 30)
    times = [seconds(program, "changes", commit) for commit in commits]
    shown = [seconds("git", "show", commit) for commit in commits]
    print(f"a commit: median {statistics.median(times):.3f} s, slowest {max(times):.3f} s; "
          f"git show: median {statistics.median(shown):.3f} s")
    print(f"the newest 100 commits as a range: {seconds(program, 'changes', f'{newest.split()[100]}..HEAD'):.3f} s")
    print(f"a clean tree: {seconds(program, 'changes'):.3f} s")


if __name__ == "__main__":
    main()
