"""Run a command in a network namespace where a git server listens on loopback.

The client copies a marketplace from a git URL, as it does for users. A local folder would be used in place.
"""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.client import driver

_ADDRESS = ("127.0.0.1", 8418)  # Always free, since the namespace is new.


def url_of(repository):
    return f"http://{_ADDRESS[0]}:{_ADDRESS[1]}/{repository.name}/.git"


def run_served(repository, command, env):
    inside = [sys.executable, "-m", __name__, repository.parent, os.getcwd(), *command]
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 120}
    done = subprocess.run([*driver.isolation(), *inside], cwd=driver.CHECKOUT, env=env, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class _Backend(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        request = {
            "GIT_PROJECT_ROOT": sys.argv[1],
            "GIT_HTTP_EXPORT_ALL": "1",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = subprocess.check_output(["git", "http-backend"], input=body, env=os.environ | request)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

    do_POST = do_GET


if __name__ == "__main__":
    driver.loopback_up()
    threading.Thread(target=ThreadingHTTPServer(_ADDRESS, _Backend).serve_forever, daemon=True).start()
    sys.exit(subprocess.call(sys.argv[3:], cwd=sys.argv[2]))
