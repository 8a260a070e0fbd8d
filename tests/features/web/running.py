"""`hotstove serve` on a free port, and a browser to look at it."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support import HOTSTOVE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = os.environ.get("HOTSTOVE_TEST_FIREFOX")  # The path of one, to use in place of Chromium.


@contextmanager
def serving(directory, *options, port=0):
    """The address that it prints. On Ctrl-C it must stop cleanly, having complained of nothing."""
    process = subprocess.Popen(
        [HOTSTOVE, "serve", "--port", str(port), *options],
        cwd=directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        announced = re.search(r"http://127\.0\.0\.1:\d+/\?token=\S+", process.stdout.readline())
        assert announced, process.stderr.read()
        yield announced[0]
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=30)[1], process.returncode) == ("", 0)
    finally:
        process.kill()
        process.wait()


@contextmanager
def browsing(home):
    env = {"HOME": str(home), "PATH": os.environ["PATH"]}
    with sync_playwright() as playwright:
        if FIREFOX:  # This channel drives an ordinary build, through WebDriver BiDi.
            offline = {"network.dns.disabled": True, "network.proxy.type": 0}
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs=offline, env=env
            )
        else:
            offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
            yield playwright.chromium.launch(executable_path=CHROMIUM, args=offline, env=env)
