"""Gets clang's facts for a tree, and keeps them in a file until an input changes."""

import hashlib
import pickle
import sys
from pathlib import Path

from .facts import Truth
from .rules import Judge
from .units import dump, read_units

HERE = Path(__file__).resolve().parent
# The code that decides the facts.
RULES = [
    *(HERE / f"{name}.py" for name in ("facts", "rules", "tokens", "units")),
    *sorted(HERE.parent.glob("clang-dump/*.[ch]")),
]


def fingerprint(root: Path, database: Path, truth: Truth) -> str:
    digest = hashlib.sha256()
    for path in [*RULES, database, *(root / path for path in sorted(truth.files))]:
        digest.update(path.read_bytes() if path.exists() else b"")
    return digest.hexdigest()


def clang_truth(root: Path, database: Path, dumper: Path, cache: Path) -> Truth:
    if cache.exists():
        stored, cached = pickle.loads(cache.read_bytes())
        if isinstance(cached, Truth) and stored == fingerprint(root, database, cached):
            return cached
    if not dumper.exists():
        sys.exit(
            f"{dumper} is missing: "
            "run cmake -S tests/bench -B build/bench && cmake --build build/bench"
        )
    units = read_units(database)
    records, rejected = dump(dumper, root, units)
    files = {
        path: Judge((root / path).read_bytes(), records[path]).truth() for path in sorted(records)
    }
    truth = Truth(files, len(units), rejected)
    if files:
        cache.write_bytes(pickle.dumps((fingerprint(root, database, truth), truth)))
    return truth
