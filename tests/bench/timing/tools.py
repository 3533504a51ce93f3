"""How Sextant and its peers are run. Each keeps its files in a folder outside the tree."""

import os
import shutil
from abc import ABC, abstractmethod
from pathlib import Path

from .measure import Command, Cost, Failure, run


def warm(tree: Path, files: list[str]) -> int:
    """Reads the files into the page cache, and returns their size."""
    size = 0
    for file in files:
        with (tree / file).open("rb") as stream:
            while chunk := stream.read(1 << 16):
                size += len(chunk)
    return size


class Tool(ABC):
    def __init__(self, program: str, tree: Path, listing: Path, folder: Path) -> None:
        self.program = locate(program)
        self.tree = tree
        self.listing = str(listing)
        self.folder = folder
        self.environment = dict(os.environ)
        folder.mkdir(exist_ok=True)

    def command(self, *arguments: str) -> Command:
        return Command(list(arguments), self.tree, self.environment)

    @abstractmethod
    def update(self) -> Cost:
        """Brings the index up to date, or makes it."""

    @abstractmethod
    def definitions(self, name: str) -> Command:
        ...

    @abstractmethod
    def references(self, name: str) -> Command:
        ...

    def rebuild(self) -> Cost:
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        # The last run's writes are not this one's cost.
        os.sync()
        # A system may drop pages that have been idle for one run of the other tool.
        warm(self.tree, os.fsdecode(Path(self.listing).read_bytes()).splitlines())
        return self.update()

    def size(self) -> int:
        return sum(path.stat().st_size for path in self.folder.rglob("*") if path.is_file())


def locate(program: str) -> str:
    """Searches PATH once, so that no timing includes the search."""
    path = shutil.which(program)
    if not path:
        raise Failure(f"{program} is missing")
    return os.path.abspath(path)


class Sextant(Tool):
    threads = 2

    def sextant(self, *arguments: str) -> Command:
        return self.command(self.program, *arguments, "--db", str(self.folder / "index.db"))

    def update(self) -> Cost:
        options = ("--files-from", self.listing, "-j", str(self.threads))
        return run(self.sextant("index", str(self.tree), *options))

    def definitions(self, name: str) -> Command:
        return self.sextant("def", name)

    def references(self, name: str) -> Command:
        return self.sextant("refs", name)

    def as_global(self, *arguments: str) -> Command:
        return self.command(self.program, f"--db={self.folder}/index.db", "global", *arguments)


class Global(Tool):
    def __init__(self, tree: Path, listing: Path, folder: Path, cpp_headers: bool) -> None:
        super().__init__("global", tree, listing, folder)
        self.gtags = locate("gtags")
        self.environment |= {"GTAGSROOT": str(tree), "GTAGSDBPATH": str(folder)}
        if cpp_headers:
            self.environment["GTAGSFORCECPP"] = "1"

    def update(self) -> Cost:
        incremental = ["-i"] if (self.folder / "GTAGS").exists() else []
        return run(self.command(self.gtags, *incremental, "-f", self.listing, str(self.folder)))

    def definitions(self, name: str) -> Command:
        return self.command(self.program, "-x", name)

    def references(self, name: str) -> Command:
        return self.command(self.program, "-rx", name)

    def defined_names(self) -> Command:
        return self.command(self.program, "-c")


class Cscope(Tool):
    def cscope(self, *arguments: str) -> Command:
        return self.command(self.program, "-f", str(self.folder / "cscope.out"), *arguments)

    def update(self) -> Cost:
        return run(self.cscope("-bqk", "-i", self.listing))

    def definitions(self, name: str) -> Command:
        return self.cscope("-dqL", "-1", name)

    def references(self, name: str) -> Command:
        return self.cscope("-dqL", "-0", name)
