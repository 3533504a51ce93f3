"""Two servers on a read-only snapshot, behind nginx as the example sets it up."""

import base64
import contextlib
import http.client
import shutil
import socket
import ssl
import subprocess
import unittest
from urllib.parse import quote, urljoin

import dom
from serving import HANG_SECONDS, SEXTANT, Server, indexed_tree
from shipped import adapted, run

ODD_NAME = "lib/a+b #1 100%.c"
FILES = {
    b"lib/tank.c": b"int level;\nint read_level(void) { return level; }\n",
    ODD_NAME.encode(): b"int odd;\n",
}
MAIN_CONFIGURATION = """
daemon off;
user root;  # which only root can ask for: otherwise nginx stays the user that it is
pid nginx.pid;
events {}
http {
    access_log off;
    add_header X-Upstream $upstream_addr always;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    scgi_temp_path temp; uwsgi_temp_path temp;
    include sextant.conf;
}
"""


@contextlib.contextmanager
def nginx(folder, servers):
    """Gives the port. nginx inherits its socket, so it is never too early to connect."""
    run("openssl", "req", "-x509", "-newkey", "ed25519", "-noenc", "-subj", "/CN=localhost",
        "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "sextant.key", "-out", "sextant.pem",
        cwd=folder)
    (folder / "sextant.htpasswd").write_text("ada:" + run("openssl", "passwd", "-6", "secret"))
    (folder / "nginx.conf").write_text(MAIN_CONFIGURATION)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        port = listener.getsockname()[1]
        (folder / "sextant.conf").write_text(adapted("examples/nginx.conf", {
            "listen 443": f"listen 127.0.0.1:{port}",
            "server 127.0.0.1:8080;": f"server {servers[0].address.netloc};",
            "# server 127.0.0.1:8081;": f"server {servers[1].address.netloc};",
            "/etc/ssl/certs": folder, "/etc/ssl/private": folder,
            "/etc/nginx/sextant": folder / "sextant",
        }))
        process = subprocess.Popen(
            ["/usr/sbin/nginx", "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"],
            env={"NGINX": f"{listener.fileno()};"}, pass_fds=[listener.fileno()],
        )
    with process:
        try:
            yield port
        finally:
            process.terminate()


class BehindNginx(unittest.TestCase):
    def setUp(self):
        tree = self.enterContext(indexed_tree(FILES))
        self.folder = tree.root.parent
        self.snapshot = self.folder / "published/index.db"
        self.snapshot.parent.mkdir()
        run(SEXTANT, "snapshot", self.snapshot, "--db", tree.db)
        shutil.rmtree(tree.root)
        shutil.rmtree(tree.db.parent)
        self.snapshot.chmod(0o444)
        self.snapshot.parent.chmod(0o555)
        self.servers = [
            self.enterContext(Server(self.snapshot, "--base-path", "/source")) for _ in range(2)
        ]
        self.port = self.enterContext(nginx(self.folder, self.servers))

    def get(self, target, login="ada:secret"):
        trust = ssl.create_default_context(cafile=self.folder / "sextant.pem")
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=HANG_SECONDS, context=trust)
        headers = {"Host": "code.example.org"}
        if login:
            headers["Authorization"] = "Basic " + base64.b64encode(login.encode()).decode()
        with contextlib.closing(connection):
            connection.request("GET", target, headers=headers)
            reply = connection.getresponse()
            reply.body = reply.read()
        return reply

    def test_a_password_is_needed(self):
        statuses = [self.get("/source/", login).status for login in (None, "ada:wrong", "ada:secret")]
        self.assertEqual(statuses, [401, 401, 200])

    def test_both_servers_answer_and_either_is_enough(self):
        def upstreams():
            replies = [self.get("/source/raw/lib/tank.c") for _ in range(4)]
            self.assertEqual({reply.body for reply in replies}, {FILES[b"lib/tank.c"]})
            return {reply.headers["X-Upstream"].split()[-1] for reply in replies}

        self.assertEqual(upstreams(), {server.address.netloc for server in self.servers})
        self.assertEqual(self.servers[0].stop(), 0)
        self.assertEqual(upstreams(), {self.servers[1].address.netloc})
        self.assertEqual(list(self.snapshot.parent.iterdir()), [self.snapshot])

    def test_links_and_redirects_stay_under_the_prefix(self):
        for page in "/source/search?refs=level", "/source/xref/lib/":
            elements = dom.parse(self.get(page).body).descendants()
            links = {urljoin(page, e.attributes.get("href")).partition("#")[0] for e in elements}
            self.assertIn("/source/xref/lib/tank.c", links)
            for link in links:
                self.assertTrue(link.startswith("/source/"), link)
                self.assertIn(self.get(link).status, (200, 302), link)
        location = self.get("/source/s?defs=read_level").headers["Location"]
        self.assertEqual(location, "/source/xref/lib/tank.c#2")

    def test_absolute_links_name_the_public_address(self):
        self.assertIn(b"https://code.example.org/source/search", self.get("/source/opensearch").body)

    def test_an_odd_file_name_gets_through(self):
        self.assertEqual(self.get("/source/raw/" + quote(ODD_NAME)).body, b"int odd;\n")


if __name__ == "__main__":
    unittest.main()
