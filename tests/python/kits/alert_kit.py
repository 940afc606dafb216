"""Receivers of alerts on loopback: one that listens, one that is down and one that hangs."""

import contextlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

SECRET = "s3cret-t0ken"


def address(port, options=""):
    return f"json://bot:{SECRET}@127.0.0.1:{port}/{SECRET}{options}"


class Receiver(HTTPServer):
    """Answers with `code`, and keeps what it accepted until `take` is called."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.messages, self.code, self.url = [], 200, address(self.server_port)

    def take(self):
        taken, self.messages = self.messages, []
        return taken


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.code == 200:
            self.server.messages.append(message)
        self.send_response(self.server.code)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def listening():
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=(0.02,), daemon=True).start()
        yield receiver
        receiver.shutdown()


@contextlib.contextmanager
def silent_port(*, hangs):
    """A port of our own that refuses connections, or takes them and never answers."""
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        if hangs:
            own.listen()
        yield own.getsockname()[1]
