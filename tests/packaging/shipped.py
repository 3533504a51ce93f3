"""What the tests of packaging/ share."""

import os
import re
import subprocess
from pathlib import Path
from typing import Any

from serving import SEXTANT

REPOSITORY = Path(__file__).resolve().parents[2]
PACKAGING = REPOSITORY / "packaging"
PATH_WITH_SEXTANT = f"{Path(SEXTANT).parent}:{os.environ['PATH']}"


def run(*command: str | Path, **options: Any) -> str:
    """The output of a command that must succeed."""
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, f"{command}: {result.stdout[-4000:]}{result.stderr[-4000:]}"
    return str(result.stdout)


def adapted(name: str, changes: dict[str, object]) -> str:
    """A file of packaging/, with the changes that an operator would make."""
    text = (PACKAGING / name).read_text()
    for old, new in changes.items():
        assert old in text, f"{name} lacks {old}"
        text = text.replace(old, str(new))
    return text


def commands() -> list[str]:
    table = run(SEXTANT, "--help").split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\S+)", table, re.MULTILINE)


def options_of(command: str) -> list[str]:
    return re.findall(r"^  (?:-., )?(--[\w-]+)", run(SEXTANT, command, "--help"), re.MULTILINE)
