"""The real perf prints a recording in each of its ways, and every one must give its own totals.

Recording needs privileges that a test may lack, so the file is written here, for a real program.
"""

import re
import struct
import subprocess
import unittest

from harness import TIMEOUT, TreeTest

PROGRAM = """\
volatile int sum;
void pack(void)
{
    sum++;
}
void unpack(void)
{
    sum--;
}
int main(void)
{
    pack();
    unpack();
}
"""
SAMPLES = [("pack", 20_000_000), ("pack", 300), ("unpack", 4000)]
IP, TID, TIME, ADDR, CALLCHAIN, CPU, PERIOD = 1, 2, 4, 8, 32, 128, 256
MMAP, COMM, SAMPLE, IN_USER_SPACE, USER_CONTEXT = 1, 3, 9, 2, 2**64 - 512
PID = 4242


def record(kind, body):
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, IN_USER_SPACE, 8 + len(body)) + body


def recording(program, addresses, with_stacks):
    fields = IP | TID | TIME | ADDR | CPU | PERIOD | (CALLCHAIN if with_stacks else 0)
    cpu_clock = struct.pack("<IIQQQ", 1, 64, 0, 1000, fields).ljust(64 + 16, b"\0")
    data = record(COMM, struct.pack("<II", PID, PID) + b"cc1\0")
    data += record(MMAP, struct.pack("<IIQQQ", PID, PID, 0x401000, 0x1000, 0x1000) + bytes(program) + b"\0")
    for time, (name, period) in enumerate(SAMPLES, 1):
        address = addresses[name] + 4
        body = struct.pack("<QIIQQQQ", address, PID, PID, time * 10**9, addresses["sum"], 1, period)
        stack = struct.pack("<4Q", 3, USER_CONTEXT, address, addresses["main"] + 4)
        data += record(SAMPLE, body + stack * with_stacks)
    start = 104 + len(cpu_clock)
    header = struct.pack("<8s6Q", b"PERFILE2", 104, len(cpu_clock), 104, len(cpu_clock), start, len(data))
    return header.ljust(104, b"\0") + cpu_clock + data


class Perf(TreeTest):
    FILES = {"codec.c": PROGRAM}

    def setUp(self):
        super().setUp()
        self.tool("gcc", "-g", "-no-pie", "tree/codec.c", "-o", "app")
        symbols = re.findall(r"^(\w+) \w (\w+)$", self.tool("nm", "app"), re.MULTILINE)
        self.addresses = {name: int(address, 16) for address, name in symbols}
        self.data = self.outside / "perf.data"

    def tool(self, *command):
        return subprocess.run(
            command, cwd=self.outside, capture_output=True, text=True, timeout=TIMEOUT, check=True
        ).stdout

    def record(self, with_stacks):
        self.data.write_bytes(recording(self.outside / "app", self.addresses, with_stacks))

    def reported(self, column):
        report = self.tool("perf", "report", "--stdio", "--no-children", "-g", "none", "-F", f"{column},sym")
        return {name: int(cost) for cost, name in re.findall(r"(\d+) +\[\.\] (\w+)", report)}

    def ours(self):
        return {name: own for name, path, own in self.fields("name path self", "hot") if path and own}

    def test_every_choice_of_fields(self):
        weighed = ["+addr", "+srccode", "+insn,+insnlen", "+addr,+srcline,+insn,+srccode", "-time"]
        weighed += ["+misc,+pid", "period,ip,sym,dso", "comm,tid,period,ip,sym,dso,srcline"]
        counted = ["ip,sym", "comm,tid,ip,sym,dso", "comm,event,ip,sym", "time,ip,sym"]
        for with_stacks in (False, True):
            self.record(with_stacks)
            for column, choices in {"period": weighed, "sample": counted}.items():
                expected = self.reported(column)
                self.assertEqual(set(expected), {"pack", "unpack"})
                for fields in choices:
                    with self.subTest(fields, with_stacks=with_stacks):
                        events = ["--show-task-events", "--show-mmap-events"] * (fields[0] in "+-")
                        text = self.tool("perf", "script", f"--fields={fields}", *events)
                        self.sextant("import", "-", input=text.encode())
                        self.assertEqual(self.ours(), expected)

    def test_the_recording_itself(self):
        self.record(with_stacks=True)
        self.sextant("import", self.data)
        self.assertEqual(self.ours(), self.reported("period"))
        self.assertEqual(self.fields("total", "hot", "--sort", "total")[0], 20_004_300)

        before = self.objects("imports")
        self.assertIn("name its unpacked file", self.refusal("import", "-", input=self.data.read_bytes()))
        self.assertIn("perf cannot be run", self.refusal("import", self.data, env={"PATH": "/none"}))
        self.data.write_bytes(self.data.read_bytes()[:-88])
        self.assertIn("is truncated", self.refusal("import", self.data))
        self.data.write_bytes(b"PERFILE2" + bytes(200))
        self.assertIn("perf cannot read", self.refusal("import", self.data))
        self.assertEqual(self.objects("imports"), before)


if __name__ == "__main__":
    unittest.main()
