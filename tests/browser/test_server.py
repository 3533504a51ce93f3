"""Options, headers, monitoring, and how the server starts and ends."""

import signal
import socket
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

import sample_tree
from serving import HANG_SECONDS, SEXTANT, SampleTestCase, Server


def has_ipv6_loopback():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


class HttpTest(SampleTestCase):
    def test_every_reply_has_the_security_headers(self):
        for target in ["/", "/raw/main.c", "/static/icon.svg", "/xref", "/gone", "/healthz"]:
            with self.subTest(target):
                headers = self.server.get(target).headers
                self.assertEqual(headers["X-Content-Type-Options"], "nosniff")
                self.assertIn("default-src 'none'", headers["Content-Security-Policy"])
                self.assertNotIn("unsafe", headers["Content-Security-Policy"])

    def test_only_local_host_headers_pass(self):
        expected = {
            "localhost": 200,
            "LocalHost:9000": 200,
            "127.0.0.1": 200,
            "[::1]:9000": 200,
            "example.test": 403,
            "localhost.example.test": 403,
            "127.0.0.1.example.test": 403,
            "example.test@localhost": 403,
            "": 403,
        }
        found = {host: self.server.get("/raw/main.c", Host=host).status for host in expected}
        self.assertEqual(found, expected)

    def test_methods(self):
        head = self.server.get("/raw/main.c", method="HEAD")
        self.assertEqual(int(head.headers["Content-Length"]), len(sample_tree.MAIN_C))
        post = self.server.get("/", method="POST")
        self.assertEqual((post.status, post.headers["Allow"]), (405, "GET, HEAD"))

    def test_a_connection_is_kept(self):
        with self.server.connect() as connection:
            for _ in range(3):
                connection.request("GET", "/healthz")
                response = connection.getresponse()
                self.assertEqual((response.read(), response.will_close), (b"ok\n", False))

    def test_only_a_versioned_asset_is_cached_for_good(self):
        for url in self.server.page("/").links("link")[:-1]:
            self.assertIn("immutable", self.server.get(url).headers["Cache-Control"])
            stale = url.replace("/static/", "/static/0")
            self.assertEqual(self.server.get(stale).headers["Cache-Control"], "no-cache")

    def test_parallel_requests_get_their_own_replies(self):
        targets = ["/xref/lib/ring.c", "/search?refs=common", "/more/lib/ten.c?refs=tick"]
        alone = [self.server.get(target).body for target in targets]
        with ThreadPoolExecutor(16) as pool:
            together = [reply.body for reply in pool.map(self.server.get, targets * 40)]
        self.assertEqual(together, alone * 40)

    def test_metrics(self):
        lines = self.server.get("/metrics").body.decode().splitlines()
        samples = [line.split() for line in lines if not line.startswith("#")]
        gauges = {name.removeprefix("sextant_index_"): float(value) for name, value in samples}
        self.assertEqual(gauges["up"], 1)
        self.assertEqual(gauges["files"], len(sample_tree.FILES))
        self.assertEqual(gauges["source_bytes"], sum(map(len, sample_tree.FILES.values())))
        self.assertGreater(gauges["size_bytes"], 0)
        self.assertIn("age_seconds", gauges)


class OptionsTest(SampleTestCase):
    def test_a_base_path_prefixes_every_url(self):
        with Server(self.tree.db, "--base-path", "/source/") as server:
            self.assertEqual(server.address.path, "/source/")
            for path in ["/", "/xref/", "/xref/lib/ring.c", "/search?refs=tick&n=1&start=1",
                         "/more/lib/ten.c?refs=tick", "/search?refs=tikc"]:
                page = server.page("/source" + path)
                urls = page.links("a") + page.links("link")
                urls += [form["action"] for form in page.all("form") if "action" in form.attributes]
                for url in urls + [page.one("img")["src"]]:
                    self.assertRegex(url, "^(/source/|#)")
            self.assertEqual(server.redirect("/source/s?defs=main"), "/source/xref/main.c#2")
            self.assertEqual(server.redirect("/source"), "/source/")
            self.assertEqual(server.redirect("/"), "/source/")
            self.assertEqual(server.get("/xref/").status, 404)
            self.assertEqual(server.get("/sources/xref/").status, 404)

    @unittest.skipUnless(has_ipv6_loopback(), "this machine has no ::1")
    def test_ipv6(self):
        with Server(self.tree.db, listen="[::1]:0") as server:
            self.assertRegex(server.url, r"^http://\[::1\]:[1-9]\d*/$")
            self.assertEqual(server.get("/healthz").status, 200)
            self.assertEqual(server.get("/healthz", Host="example.test").status, 403)

    def test_a_bad_start_says_what_to_do(self):
        for options, advice in [
            (["--listen", "8080"], "HOST:PORT"),
            (["--listen", ":8080"], "HOST:PORT"),
            (["--listen", "127.0.0.1:99999"], "HOST:PORT"),
            (["--listen", self.server.address.netloc], "in use"),
            (["--base-path", "source"], "/source"),
            (["--base-path", '/a"b'], "/source"),
            (["--base-path", "/a/.."], "/source"),
            (["--port=1"], "--help"),
            (["extra"], "--help"),
        ]:
            with self.subTest(options):
                run = subprocess.run([SEXTANT, "serve", "--db", self.tree.db, *options],
                                     capture_output=True, text=True, timeout=HANG_SECONDS)
                self.assertEqual((run.returncode, run.stdout), (2, ""))
                self.assertIn(advice, run.stderr)

    def test_a_signal_ends_it_cleanly_with_requests_under_way(self):
        for ending in [signal.SIGTERM, signal.SIGINT]:
            with self.subTest(ending), Server(self.tree.db) as server:
                for _ in range(30):
                    self.enterContext(server.connect()).request("GET", "/search?refs=common&n=60")
                self.assertEqual(server.stop(ending), 0)
