"""Remake docs/screenshot.png from made-up data: `python -m tests.features.web.screenshot`."""

import os
import tempfile
import time
from pathlib import Path

from hotstove.core.storage.projects import open_store
from hotstove_installers import launcher
from tests.features.web import story
from tests.features.web.running import browsing, serving
from tests.support import git

TARGET = Path(__file__).parents[3] / "docs" / "screenshot.png"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home, project = Path(folder, "home"), Path(folder, "made-up-shop")
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(HOME=str(home), PATH=path)
        git(folder, "init", "-q", "made-up-shop")
        launcher.write()
        (home / ".claude").mkdir()
        template = TARGET.parents[1] / "settings-templates" / "claude-hooks.json"
        (home / ".claude" / "settings.json").write_text(template.read_text())
        story.play(open_store(str(project)), time.time())
        with serving(project) as address, browsing(home) as browser:
            page = browser.new_page(viewport={"width": 1100, "height": 1056})
            page.goto(address)
            page.screenshot(path=TARGET)
