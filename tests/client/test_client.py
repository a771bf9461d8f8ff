"""A team's client, behind a proxy that redirects it or reads slowly."""

import socket
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPSConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import inf

import pytest

from arena.client import server as client_side
from arena.client.server import Server
from arena.errors import ArenaError


@contextmanager
def proxy(moved_to=None, most_bytes=inf):
    """Gives its port, and the path and token of each request that it heard."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append((self.path, self.headers.get("Authorization")))
            for _ in range(0, size := int(self.headers.get("Content-Length", 0)), 1 << 20):
                self.rfile.read(min(size, 1 << 20))
                time.sleep(0.05)
            if size > most_bytes:
                self.send_error(413)
                return
            self.send_response(301 if moved_to else 200)
            self.send_header("Location", f"{moved_to}{self.path}")
            self.end_headers()
            self.wfile.write(b"{}")

        def do_POST(self):
            self.do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server.server_port, heard
        finally:
            server.shutdown()


def test_the_token_follows_a_redirect_on_the_same_host_and_no_other():
    with proxy() as (port, heard):
        with proxy(f"http://127.0.0.1:{port}") as (front, overheard):
            Server(f"127.0.0.1:{front}", "secret").choose(1)
        assert overheard == [("/api/competition", None)]
        assert heard == [("/api/competition", None), ("/api/team/entry", "Bearer secret")]
        with proxy(f"http://localhost:{port}") as (front, _), pytest.raises(ArenaError, match="was not sent"):
            Server(f"127.0.0.1:{front}", "secret").choose(1)
        assert heard[2:] == [("/api/competition", None)]


def test_a_bare_name_means_https_and_a_token_in_the_clear_is_warned_of(monkeypatch):
    assert [Server(name).url for name in ("cup.invalid", "cup.invalid:8000")] == [
        "https://cup.invalid",
        "http://cup.invalid:8000",
    ]
    with proxy() as (port, _):
        warnings = []
        Server(f"127.0.0.1:{port}", "secret", warnings.append).competition()
        assert warnings == []
        monkeypatch.setattr(client_side, "_is_loopback", lambda host: False)
        Server(f"127.0.0.1:{port}", "secret", warnings.append).competition()
        assert "could read your token" in warnings[0]


@pytest.mark.slow
def test_a_slow_but_steady_upload_finishes(monkeypatch):
    monkeypatch.setattr(client_side, "_TIMEOUT_SECONDS", 3)
    with proxy() as (port, _):
        assert Server(f"127.0.0.1:{port}", "secret")._json("api/submissions", bytes(100 << 20)) == {}


def test_a_bare_name_falls_back_on_http_only_if_https_is_refused(monkeypatch):
    with proxy() as (port, heard), socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(HTTPConnection, "default_port", port)
        monkeypatch.setattr(HTTPSConnection, "default_port", closed.getsockname()[1])
        Server("127.0.0.1", "secret").choose(1)
        assert heard[-1] == ("/api/team/entry", "Bearer secret")
        with socket.create_server(("127.0.0.1", 0)) as silent:
            monkeypatch.setattr(HTTPSConnection, "default_port", silent.getsockname()[1])
            monkeypatch.setattr(client_side, "_TIMEOUT_SECONDS", 0.2)
            with pytest.raises(ArenaError, match="cannot reach https"):
                Server("127.0.0.1", "secret").choose(1)
        assert len(heard) == 2


def test_a_proxys_limit_on_uploads_is_named():
    with (
        proxy(most_bytes=1000) as (port, _),
        pytest.raises(ArenaError, match="client_max_body_size") as error,
    ):
        Server(f"127.0.0.1:{port}", "secret")._json("api/submissions", bytes(2 << 20))
    assert "upload of 2 MiB" in str(error.value)
