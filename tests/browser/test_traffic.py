"""Compression, conditional requests, and the limits that keep the server answering."""

import gzip
import os
import select
import shutil
import socket
import tempfile
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from repositories import Repository
from serving import HANG_SECONDS, SampleTestCase, Server, indexed_tree


class NegotiationTest(SampleTestCase):
    def test_gzip_only_where_it_is_accepted(self):
        plain = self.server.get("/xref/lib/ring.c")
        for accepted, is_packed in [("br, GZIP;q=0.5", True), ("gzip;q=0", False), ("gzipx", False)]:
            reply = self.server.get("/xref/lib/ring.c", **{"Accept-Encoding": accepted})
            self.assertEqual(reply.headers["Content-Encoding"], "gzip" if is_packed else None)
            self.assertEqual(gzip.decompress(reply.body) if is_packed else reply.body, plain.body)
            self.assertEqual(reply.headers["Vary"], "Accept-Encoding")

    def test_conditional_requests(self):
        with indexed_tree({b"a.c": b"int a;\n"}) as tree, Server(tree.db) as server:
            first = server.get("/raw/a.c").headers
            conditions = [{"If-None-Match": '"other", ' + first["ETag"]},
                          {"If-Modified-Since": first["Last-Modified"]}]
            for condition in conditions:
                reply = server.get("/raw/a.c", **condition)
                self.assertEqual((reply.status, reply.body), (304, b""))
            tree.write({b"a.c": b"int b;\n"})
            later = (tree.root / "a.c").stat().st_mtime + 2
            os.utime(tree.root / "a.c", (later, later))
            tree.index()
            for condition in conditions + [{"If-Modified-Since": "soon"}]:
                self.assertEqual(server.get("/raw/a.c", **condition).body, b"int b;\n")

    def test_opensearch(self):
        proxy = {"X-Forwarded-Host": "code.example.test", "X-Forwarded-Proto": "https"}
        for headers, root in [({}, self.server.url), (proxy, "https://code.example.test/")]:
            description = ElementTree.fromstring(self.server.get("/opensearch", **headers).body)
            template = description.find("{*}Url").get("template")
            self.assertEqual(template, root + "search?full={searchTerms}")


class LimitsTest(SampleTestCase):
    def open_socket(self, server):
        address = (server.address.hostname, server.address.port)
        return self.enterContext(socket.create_connection(address, HANG_SECONDS))

    def test_an_idle_connection_is_closed(self):
        with Server(self.tree.db, "--idle-timeout=1") as server:
            self.assertEqual(self.open_socket(server).recv(1), b"")

    def test_a_client_past_the_limit_waits_for_a_place(self):
        with Server(self.tree.db, "--max-connections=1", "--idle-timeout=600") as server:
            holder, waiter = self.open_socket(server), self.open_socket(server)
            waiter.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
            waiter.settimeout(0.3)
            self.assertRaises(TimeoutError, waiter.recv, 1)
            holder.close()
            waiter.settimeout(HANG_SECONDS)
            self.assertEqual(waiter.recv(12), b"HTTP/1.1 200")

    def test_replies_that_are_not_read_take_bounded_memory(self):
        # Far more than a socket buffers.
        big = (b" " * 999 + b"\n") * 30_000
        with indexed_tree({b"big.txt": big}) as tree, Server(tree.db, "--reply-memory=1") as server:
            with server.connect() as slow_client:
                slow_client.request("GET", "/raw/big.txt")
                unread = slow_client.getresponse()
                self.assertEqual(server.get("/raw/big.txt").status, 503)
                self.assertEqual(server.get("/xref/").status, 200)
                self.assertEqual(len(unread.read()), len(big))
                slow_client.request("GET", "/raw/big.txt")
                self.assertEqual(len(slow_client.getresponse().read()), len(big))

    def test_slow_requests_leave_room_for_quick_ones(self):
        with indexed_tree({b"a.c": b"int a;\n"}) as tree, tempfile.TemporaryDirectory() as tools:
            Repository(tree.root).commit("Start", {})
            tree.index()
            gate, git = Path(tools, "gate"), Path(tools, "git")
            git.write_text(f"#!/bin/sh\nuntil [ -e {gate} ]; do sleep 0.2; done\n"
                           f'exec {shutil.which("git")} "$@"\n')
            git.chmod(0o755)
            self.enterContext(mock.patch.dict(os.environ, PATH=f"{tools}:{os.environ['PATH']}"))
            with Server(tree.db) as server:
                # More than any machine gets threads.
                slow = [self.enterContext(server.connect()) for _ in range(40)]
                for connection in slow:
                    connection.request("GET", "/history/a.c")
                try:
                    self.assertEqual(server.page("/search?refs=a").texts("td.f"), ["a.c"])
                    # On a large index, each of these may take until the time limit.
                    for query in ["text=a", "regex=a", "full=1", "type=c", "path=*a*a*", "refs=a&complete=1"]:
                        slow.append(self.enterContext(server.connect()))
                        slow[-1].request("GET", "/search?xrd=1&" + query)
                    self.assertEqual(server.page("/search?full=a&path=/a.c").texts("td.f"), ["a.c"])
                    self.assertEqual(select.select([each.sock for each in slow], [], [], 0.1)[0], [])
                finally:
                    gate.touch()
                self.assertEqual({connection.getresponse().status for connection in slow}, {200})
