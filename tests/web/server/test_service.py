"""The server as a service, with the unit and the proxy just as the manual gives them."""

import json
import shlex
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest

from arena.records.network_folders import network_warning
from tests.commands import arena, arena_here, finish, start_arena, wait_until
from tests.competition.uploads import LOWEST
from tests.processes import start
from tests.test_docs import blocks
from tests.villains import needs_sandbox
from tests.web.serving import enrol, serving

INSTALLED = "/opt/arena/bin/arena"
NGINX = shutil.which("nginx", path="/usr/sbin:/usr/bin")
TRUSTING = ("--workers", 1, "--trust-entrants")


def units():
    """By the name in each one's first line, and with this arena in place of the installed one."""
    here = str(Path(sys.executable).with_name("arena"))
    texts = [text.replace(INSTALLED, here) for text in blocks("server.md", "ini")]
    return {text.splitlines()[0].rpartition("/")[2]: text for text in texts}


def command_of(unit):
    (line,) = [line for line in units()[unit].splitlines() if line.startswith("ExecStart=")]
    return shlex.split(line.removeprefix("ExecStart=").replace("%%", "%").replace("$$", "$"))


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="no systemd")
def test_systemd_finds_nothing_wrong_with_the_units(tmp_path):
    assert sorted(units()) == ["arena-backup.service", "arena-backup.timer", "arena.service"]
    for name, text in units().items():
        (tmp_path / name).write_text(text)
    done = subprocess.run(["systemd-analyze", "verify", *tmp_path.iterdir()], capture_output=True, text=True)
    complaints = [line for line in done.stderr.splitlines() if "arena" in line]  # it only warns of a typo
    assert (done.returncode, complaints) == (0, [])


@pytest.mark.slow
@needs_sandbox
def test_the_units_commands_serve_and_back_up(tmp_path):
    def here(unit):
        return [word.replace("/var/", f"{tmp_path}/") for word in command_of(unit)]

    with serving(command=here("arena.service")) as server:
        subprocess.run(here("arena-backup.service"), check=True)
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(30) == 0
    (backup,) = (tmp_path / "backups/arena").iterdir()
    arena_here("verify", backup)


@pytest.mark.slow
def test_sigterm_ends_a_server_well_even_as_it_starts(tmp_path):
    roster = tmp_path / "roster.csv"
    subprocess.run(["mkfifo", roster], check=True)
    server = start_arena("serve", tmp_path / "cup", "--port", 0, "--roster", roster)
    with roster.open("w"):  # it is now reading that
        server.send_signal(signal.SIGTERM)
        finish(server, status=0)


@contextmanager
def behind_nginx(server, folder):
    """Only the addresses and the certificate differ from the manual's."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=arena"
    request += " -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    subprocess.run(["openssl", *request.split()], cwd=folder, check=True, capture_output=True)
    (site,) = blocks("server.md", "nginx")
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": urlsplit(server.url).netloc,
        "/etc/letsencrypt/live/whist.example.org": str(folder),
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    process = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{process} http {{ access_log off; {scratch}\n{site} }}")
    nginx = start([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_until(lambda: nginx.poll() is not None or (folder / "nginx.pid").exists())
        assert nginx.poll() is None
        yield port
    finally:
        nginx.kill()


@pytest.mark.slow
@pytest.mark.skipif(not NGINX, reason="no nginx")
def test_a_team_submits_over_https_through_the_manuals_nginx(tmp_path, monkeypatch):
    token = enrol(tmp_path / "cup", "Owls")["Owls"]
    (bot := tmp_path / "bot.py").write_bytes(LOWEST)
    with serving("serve", tmp_path / "cup", *TRUSTING) as server, behind_nginx(server, tmp_path) as port:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "fullchain.pem"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")

        def ask(path, body=None):
            with closing(HTTPSConnection("127.0.0.1", port, context=ssl.create_default_context())) as proxy:
                proxy.request("POST" if body else "GET", path, body, {"Authorization": f"Bearer {token}"})
                reply = proxy.getresponse()
                return reply.status, reply.read().decode()

        said = arena("submit", bot, "--to", f"https://127.0.0.1:{port}", "--token", token).stdout
        assert "Accepted as version 1" in said
        assert json.loads(ask("/api/health")[1]) == {"status": "ok"}
        assert "Solo Whist competition" in ask("/")[1]
        # An upload of the largest size gets through, and is then refused by the arena for what is in it.
        status, answer = ask("/api/submissions", b"PK" + bytes((20 << 20) - 2))
        assert (status, "error" in json.loads(answer)) == (400, True)


@pytest.mark.slow
def test_an_idle_connection_is_kept_for_longer_than_the_web_servers_own_five_seconds(tmp_path):
    with serving("serve", tmp_path, *TRUSTING) as server:
        connection = HTTPConnection(urlsplit(server.url).netloc)
        for pause in (7, 0):
            connection.request("GET", "/api/health")
            assert json.load(connection.getresponse()) == {"status": "ok"}
            time.sleep(pause)
        connection.close()


@pytest.mark.parametrize(
    ("folder", "kind"), [("home/cup", "nfs4"), ("home/local/cup", None), ("homely", None), ("link", "nfs4")]
)
def test_a_network_folder_is_known_by_its_nearest_mount(tmp_path, monkeypatch, folder, kind):
    mounts = {"/": "ext4", tmp_path / "home": "nfs4", tmp_path / "home/local": "xfs"}
    listed = [SimpleNamespace(mountpoint=str(place), fstype=fstype) for place, fstype in mounts.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: listed)
    (tmp_path / "link").symlink_to(tmp_path / "home/cup")
    warning = network_warning(tmp_path / folder)
    assert f"a network folder ({kind})" in warning if kind else warning is None
