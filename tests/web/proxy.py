"""A proxy that puts a server under a sub-path, and tells it nothing of that."""

from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

PREFIX = "/games/whist/"


@contextmanager
def behind_a_proxy(url):
    """Gives the address at which the proxy has the server."""

    class Forwarder(BaseHTTPRequestHandler):
        def forward(self):
            if not self.path.startswith(PREFIX):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {key: value for key, value in self.headers.items() if key.lower() != "host"}
            with closing(HTTPConnection(urlsplit(url).netloc)) as upstream:
                upstream.request(self.command, "/" + self.path.removeprefix(PREFIX), body, headers)
                reply = upstream.getresponse()
                content = reply.read()
            self.send_response_only(reply.status)
            for key, value in reply.getheaders():
                if key.lower() != "transfer-encoding":
                    self.send_header(key, value)
            self.end_headers()
            return self.wfile.write(content)

        do_GET = do_POST = forward  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Forwarder) as proxy:
        Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}{PREFIX}"
        finally:
            proxy.shutdown()
