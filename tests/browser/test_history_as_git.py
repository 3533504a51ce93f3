"""A file's history against git's own, across merges, renames and settings."""

import json
import random
import subprocess

from repositories import ENVIRONMENT, Repository
from test_history import FIRST, SECOND, THIRD, HistoryTestCase

OTHER = b"".join(b"long row%d[%d];\n" % (number, number) for number in range(40))


class RandomHistory:
    """Branches that add, edit, move, delete and merge files with few names, so that names recur."""

    NAMES = ["a.c", "b.c", "c.c", "d.c", "lib/a.c", "lib/e.c", "lib/f.c"]

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.serial = 0
        self.stream = b""
        self.trees = []  # for each commit: name -> (the file's number, its lines)
        self.clock = 1_700_000_000
        tips = [self.commit([], {name: self.new_file() for name in self.NAMES[:3]})]
        for _ in range(22):
            index, roll = self.random.randrange(len(tips)), self.random.random()
            if roll < 0.25 and len(tips) > 1:
                tips = self.merge(tips)
            elif roll < 0.5 and len(tips) < 3:
                tips.append(self.commit([tips[index]], self.changed(self.trees[tips[index]])))
            else:
                tips[index] = self.commit([tips[index]], self.changed(self.trees[tips[index]]))
        while len(tips) > 1:
            tips = self.merge(tips)

    def line(self):
        self.serial += 1
        return b"int v%x;\n" % self.random.getrandbits(96)

    def new_file(self):
        lines = [self.line() for _ in range(20)]
        return self.serial, lines

    def changed(self, tree):
        tree = dict(tree)
        name = self.random.choice(sorted(tree))
        free = [name for name in self.NAMES if name not in tree]
        action = self.random.choice(["edit", "edit", "move", "move and edit", "add", "delete"])
        if "edit" in action or not free:
            number, lines = tree[name]
            at = self.random.randrange(len(lines))
            tree[name] = number, [*lines[:at], self.line(), *lines[at + 1:]]
        if "move" in action and free:
            tree[self.random.choice(free)] = tree.pop(name)
        elif free and (action == "add" or (action == "delete" and len(tree) < 3)):
            tree[self.random.choice(free)] = self.new_file()
        elif action == "delete":
            del tree[name]
        return tree

    def merge(self, tips):
        self.random.shuffle(tips)
        count = self.random.randint(2, len(tips))
        versions = {}
        for tip in tips[:count]:
            for name, (number, lines) in self.trees[tip].items():
                versions.setdefault(number, []).append((name, lines))
        tree = {}
        for number, found in versions.items():
            lines = [self.random.choice(choices) for choices in zip(*(lines for _, lines in found))]
            tree[self.random.choice(found)[0]] = number, lines
        return [self.commit(tips[:count], self.changed(tree) if self.random.random() < 0.3 else tree), *tips[count:]]

    def commit(self, parents, tree):
        self.clock += self.random.choice([0, 0, 60, 60, -30])
        self.trees.append(tree)
        self.stream += b"commit refs/heads/main\nmark :%d\ncommitter A <a@example.test> %d +0000\ndata 4\n%4d\n" % (
            len(self.trees), self.clock, len(self.trees) - 1)
        for index, parent in enumerate(parents):
            self.stream += b"%s :%d\n" % (b"merge" if index else b"from", parent + 1)
        self.stream += b"deleteall\n"
        for name, (_, lines) in tree.items():
            self.stream += b"M 644 inline %s\ndata %d\n%s\n" % (name.encode(), len(b"".join(lines)), b"".join(lines))
        return len(self.trees) - 1

    def write(self, top):
        repository = Repository(top)
        subprocess.run(["git", "-C", top, "fast-import", "--quiet"], input=self.stream, env=ENVIRONMENT, check=True)
        repository.git("reset", "--hard")
        return repository


class AsGitTest(HistoryTestCase):
    def api_log(self, path):
        return [entry["revision"] for entry in json.loads(self.server.get(f"/api/v1/history?path={path}").body)["entries"]]

    def test_random_histories(self):
        seeds = range(5)
        histories = [RandomHistory(seed) for seed in seeds]
        repositories = [history.write(self.tree.root / str(seed)) for seed, history in zip(seeds, histories)]
        self.serve()
        for seed, history, repository in zip(seeds, histories, repositories):
            for name in history.trees[-1]:
                with self.subTest(seed=seed, name=name):
                    self.compare(repository, f"{seed}/{name}", name)

    def compare(self, repository, path, name):
        log = self.api_log(path)
        self.assertEqual(len(log), len(set(log)))
        self.assertEqual(self.log(f"{path}?n=2&start=1"), log[1:3])
        plain = repository.git("log", "--format=%H", "--", name).split()
        if "Renamed from" not in self.server.page(f"/history/{path}").text:
            self.assertEqual(log, plain)
        self.assertEqual(log[0], plain[0])

        porcelain = repository.git("blame", "--line-porcelain", "HEAD", "--", name).splitlines()
        starts = [0] + [index + 1 for index, line in enumerate(porcelain[:-1]) if line.startswith("\t")]
        commits = [porcelain[index].split()[0] for index in starts]
        names = [line.removeprefix("filename ") for line in porcelain if line.startswith("filename ")]
        self.assertEqual(self.blame(path), commits)
        for commit in set(commits):
            self.assertIn(commit, log)
            self.assertEqual(self.server.get(f"/diff/{path}?r2={commit}").status, 200)
            # A merge may have joined two files that one commit has.
            texts = [repository.git("show", f"{commit}:{old}") for other, old in set(zip(commits, names)) if other == commit]
            self.assertIn(self.server.get(f"/raw/{path}?r={commit}").body.decode().strip(), texts)

    def test_a_merge_of_a_rename_and_an_edit(self):
        repository = Repository(self.tree.root)
        first = repository.commit("Start", {"a.c": FIRST})
        repository.git("switch", "--create", "side")
        moved = repository.commit("Move", {"a.c": None, "b.c": FIRST})
        repository.git("switch", "main")
        edited = repository.commit("Edit", {"a.c": SECOND})
        repository.git("merge", "--no-commit", "side")
        merge = repository.commit("Reconcile", {"b.c": THIRD})
        self.serve()
        self.assertEqual(self.log("b.c"), [merge, edited, moved, first])
        self.assertEqual(self.server.page(f"/diff/b.c?r2={merge}").one(".tally").text, "+1 −0")
        self.assertEqual(self.server.page("/search?xrd=1&hist=reconcile").texts("td.f a"), ["b.c"])

    def test_a_subtree_merge(self):
        upstream = Repository(self.folder / "upstream")
        theirs = [upstream.commit("Theirs", {"a.c": text}) for text in (FIRST, SECOND)]
        repository = Repository(self.tree.root)
        repository.commit("Ours", {"a.c": OTHER})
        repository.git("fetch", upstream.top, "main")
        repository.git("merge", "--strategy=ours", "--no-commit", "--allow-unrelated-histories", "FETCH_HEAD")
        repository.git("read-tree", "--prefix=vendor/", "-u", "FETCH_HEAD")
        merge = repository.commit("Import", {})
        self.serve()
        self.assertEqual(self.log("vendor/a.c"), [merge, *theirs[::-1]])
        self.assertEqual(self.server.get(f"/raw/vendor/a.c?r={theirs[0]}").body, FIRST)

    def test_names_that_pass_from_file_to_file(self):
        repository = Repository(self.tree.root)
        first = repository.commit("Start", {"a.c": FIRST, "b.c": OTHER})
        edited = repository.commit("Tweak", {"a.c": SECOND})
        aside = repository.commit("Aside", {"other.c": b"int other;\n"})
        away = repository.commit("Move away", {"b.c": None, "c.c": OTHER})
        over = repository.commit("Move over", {"a.c": None, "b.c": SECOND})
        anew = repository.commit("Anew", {"a.c": b"int anew;\n"})
        both = repository.commit("Both at once", {"d.c": OTHER + b"int more;\n", "c.c": b"int stub;\n" * 50})
        self.serve()
        self.assertEqual(self.log("b.c"), [over, edited, first])
        self.assertEqual(self.log("a.c"), [anew, over, edited, first], "as git log a.c")
        self.assertEqual(self.log("d.c"), [both, away, first])
        for name, commit, text in ("b.c", first, FIRST), ("b.c", aside, SECOND), ("d.c", aside, OTHER):
            self.assertEqual(self.server.get(f"/raw/{name}?r={commit}").body, text)
        self.assertIn("b.c", self.server.page("/search?xrd=1&hist=tweak").texts("td.f a"))

    def test_no_setting_breaks_a_page(self):
        repository = Repository(self.tree.root)
        first = repository.commit("Start", {"old.c": FIRST, ".gitattributes": b"* diff=x filter=x\n"})
        moved = repository.commit("Move", {"old.c": None, "src/a.c": SECOND})
        ran = f"touch {self.folder}/ran"
        settings = {
            "diff.orderFile": "missing", "blame.ignoreRevsFile": "missing", "mailmap.file": "missing",
            "mailmap.blob": "HEAD:missing", "diff.renames": "false", "diff.renameLimit": "1", "diff.relative": "true",
            "diff.external": ran, "diff.x.textconv": ran, "diff.x.command": ran, "core.pager": ran,
            "gpg.program": ran, "log.showSignature": "true", "log.showRoot": "false", "log.follow": "true",
            "log.date": "unheard-of", "log.decorate": "full", "log.diffMerges": "separate", "log.abbrevCommit": "true",
            "format.pretty": "unheard-of", "color.ui": "always", "core.abbrev": "5", "grep.patternType": "perl",
            "i18n.logOutputEncoding": "UTF-16", "blame.showRoot": "true", "blame.blankBoundary": "true",
            "notes.displayRef": "refs/notes/*", "core.worktree": "/missing",
        }
        self.serve()
        for key, value in settings.items():
            repository.git("config", key, value)
        (self.tree.root / ".git/index").write_bytes(b"damaged" * 20)
        self.assertEqual(self.log("src/a.c"), [moved, first])
        self.assertEqual(self.log("src/"), [moved])
        self.assertEqual(self.blame("src/a.c"), [first, moved] + [first] * 28)
        self.assertEqual(self.server.page(f"/diff/src/a.c?r2={moved}").one(".tally").text, "+1 −1")
        self.assertIn("a.c", self.server.page("/search?xrd=1&hist=start").texts("td.f a"))
        self.assertFalse((self.folder / "ran").exists())

    def test_values_that_git_itself_rejects(self):
        repository = Repository(self.tree.root)
        first = repository.commit("Start", {"old.c": FIRST})
        moved = repository.commit("Move", {"old.c": None, "a.c": SECOND})
        with next(self.folder.rglob(".git/config")).open("a") as config:
            config.write("[diff]\nalgorithm = x\ncontext = -1\nignoreSubmodules = x\n")
            config.write("[log]\ndiffMerges = x\n[blame]\ndate = x\n")
        self.serve()
        self.assertEqual(self.log("a.c"), [moved, first])
        self.assertEqual(set(self.blame("a.c")), {first, moved})
        for target in f"/diff/a.c?r2={moved}", "/rss/a.c", "/history/", "/search?hist=Move":
            self.assertEqual(self.server.get(target).status, 200, target)

    def test_a_sound_list_of_ignored_revisions_counts(self):
        repository = Repository(self.tree.root)
        first = repository.commit("Start", {"a.c": FIRST})
        repository.commit("List", {"revs": repository.commit("Format", {"a.c": SECOND}).encode()})
        repository.git("config", "blame.ignoreRevsFile", "revs")
        self.serve()
        self.assertEqual(set(self.blame("a.c")), {first})


class WithheldTest(HistoryTestCase):
    def assert_withheld(self, old_name, reason, files, untracked=None):
        repository = Repository(self.tree.root)
        first = repository.commit("Start", {old_name: b"int secret;\n" + FIRST, "kept.c": OTHER})
        aside = repository.commit("Aside", {"kept.c": OTHER + b"int more;\n"})
        moved = repository.commit("Move", {old_name: None, "a.c": FIRST, **files})
        self.tree.write(untracked or {})
        self.serve()
        self.assertEqual(self.log("a.c"), [moved, first])
        self.assertEqual(set(self.blame("a.c")), {first})
        targets = {"/history/a.c": 200, f"/diff/a.c?r2={moved}": 200}
        for commit in first, aside:
            targets |= {f"/diff/a.c?r1={commit}": 200, f"/diff/a.c?r2={commit}": 200,
                        f"/diff/kept.c?r1=/a.c@{commit}&format=o": 200}
            targets |= {f"{start}r={commit}": 404 for start in [
                "/raw/a.c?", "/download/a.c?", "/xref/a.c?", "/xref/a.c?a=true&", "/api/v1/annotation?path=a.c&"]}
        for target, status in targets.items():
            reply = self.server.get(target)
            self.assertEqual(reply.status, status, target)
            self.assertRegex(reply.body.decode(), f"withheld.*{reason}", target)
            self.assertNotIn(b"secret", reply.body, target)

    def test_a_name_that_a_pattern_excludes_and_that_is_gone(self):
        self.assert_withheld("secret.key", "rules exclude", {"sextant.conf": b"exclude = *.key\n"})

    def test_an_excluded_folder_that_is_gone(self):
        self.assert_withheld("x/secret/b.c", "rules exclude", {"sextant.conf": b"exclude = secret/\n"})

    def test_a_dotfile(self):
        self.assert_withheld(".secret/b.c", "rules exclude", {"sextant.conf": b"dotfiles = no\n"})

    def test_a_name_that_git_now_ignores(self):
        self.assert_withheld(":secret.env", "git ignores", {".gitignore": b"*.env\n"})

    def assert_served(self, files, untracked):
        repository = Repository(self.tree.root)
        first = repository.commit("Start", {"a.h": FIRST})
        repository.commit("Move", {"a.h": None, "a.h.in": FIRST, **files})
        self.tree.write(untracked)
        self.serve()
        self.assertEqual(self.server.get(f"/raw/a.h.in?r={first}").body, FIRST)

    def test_a_name_that_the_build_now_generates(self):
        self.assert_served({".gitignore": b"*.h\n"}, {b"a.h": SECOND})

    def test_a_name_that_is_not_in_the_list_of_files(self):
        self.assert_served({"sextant.conf": b"files-from = list\n", "list": b"a.h.in\n"}, {})

    def assert_moved_away(self, *changes):
        repository = Repository(self.tree.root)
        first = repository.commit("Start", {"a.c": FIRST, "sextant.conf": b"exclude = *.key\n"})
        for files in changes:
            last = repository.commit("Change", files)
        self.serve()
        for route in "raw", "download", "xref":
            reply = self.server.get(f"/{route}/a.c?r={first}")
            self.assertEqual(reply.status, 404)
            self.assertIn(b"later changed", reply.body)
        self.assertNotIn(b"line7", self.server.get(f"/diff/a.c?r1={first}&r2={last}").body)
        self.assertEqual(self.server.get(f"/raw/a.c?r={last}").status, 200)

    def test_a_file_that_was_moved_to_an_excluded_name(self):
        self.assert_moved_away({"a.c": None, "a.key": FIRST}, {"a.c": OTHER})

    def test_a_move_that_leaves_a_stub(self):
        self.assert_moved_away({"a.c": b"int stub;\n", "a.key": FIRST})

    def test_a_move_in_two_steps(self):
        self.assert_moved_away({"a.c": None, "b.c": FIRST}, {"b.c": None, "a.key": FIRST}, {"a.c": OTHER})

    def test_a_private_repository_has_no_history_in_a_public_index(self):
        repository = Repository(self.tree.root)
        first = repository.commit("Start", {"a.c": FIRST})
        self.folder.chmod(0o755)
        next(self.folder.rglob(".git")).chmod(0o700)
        self.serve()
        for target in f"/raw/a.c?r={first}", "/history/a.c", "/rss/":
            reply = self.server.get(target)
            self.assertEqual(reply.status, 404)
            self.assertIn(b"repository is private", reply.body)
        self.assertEqual(self.server.page("/xref/").texts("td.q a"), ["D"])

    def test_a_name_that_is_now_skipped(self):
        self.assert_withheld("secret.h", "leaves out", {}, {b"secret.h": b"\0\0binary"})

    def test_a_folder_that_holds_only_built_files_hides_nothing(self):
        repository = Repository(self.tree.root)
        first = repository.commit("Start", {"old/a.c": FIRST, ".gitignore": b"*.o\n"})
        repository.commit("Move", {"old/a.c": None, "a.c": FIRST, "old/a.o": b"built"})
        self.serve()
        self.assertEqual(self.server.get(f"/raw/a.c?r={first}").body, FIRST)

    def test_a_folder_that_became_a_file(self):
        repository = Repository(self.tree.root)
        first = repository.commit("Start", {"conf/a.key": b"secret\n", "sextant.conf": b"exclude = *.key\n"})
        repository.git("rm", "-r", "conf")
        second = repository.commit("Replace", {"conf": FIRST})
        self.serve()
        self.assertEqual(self.log("conf"), [second])
        for target in "/raw/conf?r=", "/xref/conf?r=", "/diff/conf?r1=":
            self.assertEqual(self.server.get(target + first).status, 404)
