"""The commands of the cron line and the systemd units, run as those two would run them."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
import urllib.request
from pathlib import Path

from shipped import PACKAGING, PATH_WITH_SEXTANT, SEXTANT, adapted, run


ENVIRONMENT = os.environ | {"PATH": PATH_WITH_SEXTANT}


class Schedules(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source = self.folder / "source"
        self.source.mkdir()
        (self.source / "tank.c").write_text("int level;\n")
        self.settings = self.folder / "sextant.conf"
        changes = {"/srv/source": self.source, "/var/lib/sextant": self.folder, ":8080": ":0"}
        self.settings.write_text(adapted("examples/sextant.conf", changes))

    def assert_indexed_silently(self, command):
        result = subprocess.run(command, cwd="/", env=ENVIRONMENT, capture_output=True)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, b"", b""))
        found = run(SEXTANT, "def", "level", "--db", self.folder / "index.db", cwd=self.source)
        self.assertEqual(found, "tank.c:1:int level;\n")

    def service(self, name):
        unit = adapted(f"systemd/{name}.service", {"/etc/sextant.conf": self.settings})
        [command] = re.findall(r"^ExecStart=(.*)", unit, re.MULTILINE)
        return shlex.split(command)

    def test_the_cron_line(self):
        table = adapted("examples/cron", {"/etc/sextant.conf": self.settings})
        *_, user, command = table.splitlines()[-1].split(maxsplit=6)
        self.assertEqual(user, (PACKAGING / "sysusers.conf").read_text().split()[1])
        self.assert_indexed_silently(["sh", "-c", command])

    def test_one_service_serves_what_the_other_indexes(self):
        with subprocess.Popen(
            self.service("sextant-serve"), cwd="/", env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                url = server.stdout.readline().split()[-1]
                self.assert_indexed_silently(self.service("sextant-index"))
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                with direct.open(url + "raw/tank.c") as reply:
                    self.assertEqual(reply.read(), b"int level;\n")
            finally:
                server.terminate()
        self.assertEqual(server.returncode, 0)
        self.assertTrue(url.endswith("/source/"), url)

    def test_systemd_accepts_the_units(self):
        units = []
        for unit in (PACKAGING / "systemd").iterdir():
            units.append(self.folder / unit.name)
            units[-1].write_text(unit.read_text().replace("Start=sextant ", f'Start="{SEXTANT}" '))
        verify = ["systemd-analyze", "verify", "--man=no", "--recursive-errors=no", *units]
        result = subprocess.run(verify, capture_output=True, text=True)
        self.assertEqual((len(units), result.returncode), (3, 0), result.stderr)
        self.assertNotIn("sextant", result.stderr)


if __name__ == "__main__":
    unittest.main()
