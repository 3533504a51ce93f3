"""Real git repositories for the tests, made without the user's own configuration."""

import os
import subprocess
from pathlib import Path

ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_COMMITTER_NAME": "Committer",
    "GIT_COMMITTER_EMAIL": "committer@example.test",
    "GIT_AUTHOR_EMAIL": "author@example.test",
}
# Maintenance may go on in the background, and write in a folder that a test is removing.
SETTINGS = ["-c", "protocol.file.allow=always", "-c", "maintenance.auto=false"]
FIRST_DAY = 1_700_000_000


class Repository:
    def __init__(self, top: Path, *init_options: str) -> None:
        self.top = top
        self.commits = 0
        top.mkdir(parents=True, exist_ok=True)
        if not (top / ".git").exists():
            self.git("init", "--initial-branch=main", *init_options)

    def git(self, *arguments: str | Path, author: str = "Ada") -> str:
        date = f"{FIRST_DAY + 86400 * self.commits} +0000"
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        run = subprocess.run(
            ["git", "-C", self.top, *SETTINGS, *arguments],
            env={**ENVIRONMENT, **dates, "GIT_AUTHOR_NAME": author},
            capture_output=True,
        )
        assert run.returncode == 0, run.stderr
        return run.stdout.decode().strip()

    def commit(self, message: str, files: dict[str, bytes | None], author: str = "Ada") -> str:
        """Commits the whole work tree, a day after the last commit. None deletes a file."""
        for name, content in files.items():
            path = self.top / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content)
        self.git("add", "--all")
        self.git("commit", "--message", message, author=author)
        self.commits += 1
        return self.git("rev-parse", "HEAD")
