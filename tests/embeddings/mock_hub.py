"""A stand-in for huggingface.co and a SOCKS proxy, both on loopback."""

import hashlib
import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.embeddings.tiny_encoder import FILES


class Hub(BaseHTTPRequestHandler):
    """Serves `FILES`. The server's `manner` says how the weights come: whole, slow, stalled, cut or missing."""

    def do_HEAD(self):
        self.server.requests.append(self.path)
        name = self.path.rpartition("/")[2]
        self.manner = self.server.manner if name == "model.safetensors" else "whole"
        self.data = FILES.get(name, b"")
        self.send_response(404 if self.manner == "missing" or not self.data else 200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha256(self.data).hexdigest())
        self.send_header("Content-Length", len(self.data))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        with suppress(ConnectionError):
            if self.manner == "whole":
                self.wfile.write(self.data)
            elif self.manner == "slow":
                for start in range(0, len(self.data), 4096):
                    self.wfile.write(self.data[start : start + 4096])
                    self.server.released.wait(0.05)
            else:
                self.wfile.write(self.data[:100])
                self.server.halted.set()
                self.server.released.wait(60 if self.manner == "stalled" else 0)

    def log_message(self, *_):
        pass


class Socks(socketserver.StreamRequestHandler):
    """Speaks SOCKS 5, and leads to the server's `target` whatever it is asked for."""

    rbufsize = 0

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\x05\x00")
        self.server.requests.append(self.request.recv(512))
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        with socket.create_connection(self.server.target) as far, suppress(ConnectionError):
            other = {far: self.request, self.request: far}
            while data := (source := select.select(list(other), [], [])[0][0]).recv(65536):
                other[source].sendall(data)


@contextmanager
def serving(handler, **attributes):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(requests=[], halted=threading.Event(), released=threading.Event(), **attributes)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()
