"""Run tests with Windows Python under Wine: `python -m tests.wine [arguments for pytest]`.

HOTSTOVE_TEST_WINE names the root folder that .ci/install-wine made. Wine runs in it on a copy of the
checkout. It has only a loopback network, and every process that it starts ends with it.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.client.driver import CHECKOUT, loopback_up

# Starting a process is slow under Wine, so these are the tests that take a few minutes in all.
USUAL = [
    *("-m", "not slow_under_wine"),
    *("tests/windows", "tests/core/storage", "tests/core/test_config.py", "tests/fixtures"),
    "tests/learning/test_read_ahead.py",
    *(f"tests/hooks/test_{name}.py" for name in ("boundary", "delivery", "stop")),
    *(f"tests/installers/test_{name}.py" for name in ("installation", "plan", "registration")),
]
_ENVIRONMENT = {
    "PATH": "/usr/sbin:/usr/bin",
    "HOME": "/root",
    "LANG": "C.UTF-8",
    "XDG_RUNTIME_DIR": "/tmp",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": r"Z:\opt\wheels",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "WINE_CLAUDE": r"Z:\opt\client\claude_agent_sdk\_bundled\claude.exe",
}
# Wine's own services would keep our output open, so they start first.
_SCRIPT = """
mkdir -p ~/.wine
wineserver --persistent && wineboot >/dev/null 2>&1
python=/opt/env/Scripts/python.exe
if [ ! -e /opt/env/Scripts/hotstove.exe ]; then
    wine /opt/python/python.exe -m venv --system-site-packages Z:/opt/env
    wine $python -m pip install --quiet --no-deps --no-build-isolation --editable .
fi
status=0
wine $python -m pytest -p no:cacheprovider "$@" || status=$?
wineserver --kill
exit $status
"""


def run(arguments):
    root = Path(os.environ["HOTSTOVE_TEST_WINE"])
    shutil.rmtree(root / "opt/checkout", ignore_errors=True)
    shutil.copytree(CHECKOUT, root / "opt/checkout", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    namespaces = ["unshare", "--mount", "--net", "--pid", "--kill-child", f"--mount-proc={root}/proc"]
    inside = [sys.executable, "-c", "import sys, tests.wine as r; r.enter(*sys.argv[1:])", root]
    return subprocess.call([*namespaces, *inside, *arguments], cwd=CHECKOUT, stdin=subprocess.DEVNULL)


def enter(root, *arguments):
    loopback_up()
    # Each file operation is a round trip to Wine's server, which is several times faster on one core.
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    subprocess.run(["mount", "--rbind", "/dev", f"{root}/dev"], check=True)
    os.chroot(root)
    os.chdir("/opt/checkout")
    os.execve("/bin/sh", ["sh", "-ec", _SCRIPT, "sh", *arguments], _ENVIRONMENT)


if __name__ == "__main__":
    sys.exit(run(sys.argv[1:] or USUAL))
