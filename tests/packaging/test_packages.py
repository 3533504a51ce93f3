"""A build from a clone, installed and packaged, works once the clone is gone."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from serving import Server
from shipped import REPOSITORY, run


def clone_with_uncommitted_changes(clone):
    run("git", "clone", "--quiet", "--depth=1", REPOSITORY.as_uri(), clone)
    changes = subprocess.check_output(["git", "diff-index", "--binary", "HEAD"], cwd=REPOSITORY)
    subprocess.run(["git", "apply", "--allow-empty"], input=changes, cwd=clone, check=True)


@unittest.skipUnless((REPOSITORY / ".git").exists(), "there is no repository to clone")
class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        clone = cls.folder / "a clone"
        clone_with_uncommitted_changes(clone)
        os.environ["CCACHE_BASEDIR"] = str(clone)
        werror = "-DSEXTANT_WERROR=" + os.environ["SEXTANT_WERROR"]
        run("cmake", "-B", "build", werror, "-DSEXTANT_STATIC=OFF", cwd=clone)
        run("cmake", "--build", "build", "--parallel", str(os.cpu_count()), cwd=clone)
        run("cmake", "--install", "build", "--prefix", cls.folder / "installed", cwd=clone)
        run("cpack", "-B", cls.folder / "packages", cwd=clone / "build")
        shutil.rmtree(clone)
        [cls.package] = cls.folder.glob("packages/sextant_*.deb")

    def check_installation(self, prefix):
        tree = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (tree / "tank.c").write_text("int fill(int litres) { return litres; }\n")
        sextant = tree / "sextant"
        sextant.symlink_to(prefix / "bin/sextant")
        run(sextant, "index", tree)
        self.assertRegex(run(sextant, "def", "fill", cwd=tree), r"^tank.c:1:int fill")
        self.assertEqual(run(prefix / "libexec/sextant/compat/global", "fill", cwd=tree), "tank.c\n")
        self.assertEqual(os.listdir(prefix / "bin"), ["sextant"])
        with Server(tree / ".sextant/index.db", program=str(sextant)) as server:
            self.assertIn(b"litres", server.get("/xref/tank.c").body)
            styles = server.page("/").links("link")
            self.assertEqual({server.get(style).status for style in styles}, {200})

        self.assertIn("--files-from", run("man", "--manpath", prefix / "share/man", "sextant"))
        for name in (
            "lib/systemd/system/sextant-index.timer",
            "lib/sysusers.d/sextant.conf",
            "share/bash-completion/completions/sextant",
            "share/fish/vendor_completions.d/sextant.fish",
            "share/zsh/vendor-completions/_sextant",
            "share/doc/sextant/docs/installing.md",
            "share/doc/sextant/examples/nginx.conf",
        ):
            self.assertTrue((prefix / name).is_file(), name)

    def test_an_installation_works_wherever_it_is_moved(self):
        self.check_installation((self.folder / "installed").rename(self.folder / "moved"))

    def test_the_package_works(self):
        run("dpkg-deb", "--extract", self.package, self.folder / "root")
        self.check_installation(self.folder / "root/usr")

    def test_the_package_needs_its_libraries_but_not_libclang(self):
        depends = run("dpkg-deb", "--field", self.package, "Depends")
        for library in "libglib2.0-0", "libmicrohttpd12", "libsqlite3-0", "libzstd1":
            self.assertIn(library, depends)
        self.assertNotIn("clang", depends)
        self.assertEqual(run("dpkg-deb", "--field", self.package, "Recommends"), "git\n")


if __name__ == "__main__":
    unittest.main()
