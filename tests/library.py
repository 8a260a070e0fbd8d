"""A copy of the product, to add files to or take them from, and to run in processes of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import hotstove
from hotstove.base import paths
from hotstove_installers import launcher

CHECKOUT = Path(__file__).parents[1]


def _as_written(path):
    return str(path).replace("\\", "\\\\")


class LibraryCopy:
    """Making one points the stored hook commands at it, so make it after the `hook` fixture."""

    def __init__(self, folder):
        self.root = Path(shutil.copytree(hotstove.__path__[0], folder / "lib/hotstove"))
        for name in ("hooks", "settings-templates"):
            shutil.copytree(paths.bundled(name), folder / name)
        self.env = os.environ | {"PYTHONPATH": f"{self.root.parent}{os.pathsep}{CHECKOUT}"}
        moved = {
            paths.bundled("hooks"): folder / "hooks",
            Path(hotstove.__path__[0]).parent: self.root.parent,
        }
        launcher.write()
        for file, script in launcher.files().items():
            for old, new in moved.items():
                script = script.replace(_as_written(old), _as_written(new))
            file.write_text(script, "utf-8")

    def add(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def start(self, *arguments):
        argv = [sys.executable, *map(str, arguments)]
        return subprocess.Popen(
            argv, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
        )

    def python(self, *arguments, code=0):
        process = self.start(*arguments)
        output, errors = process.communicate(timeout=200)
        assert process.returncode == code, output + errors
        return output

    def cli(self, *arguments, code=0):
        return self.python("-m", "hotstove", *arguments, code=code)

    def json(self, *arguments):
        return json.loads(self.cli(*arguments, "--json"))
