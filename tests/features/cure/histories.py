"""Past sessions that support each kind of cure."""

import os

from tests.support import Transcript

GLOB = "grep -rn needle . --include=*.py"
NO_MATCH = "(eval):1: no matches found: --include=*.py"


def missing(name):
    return f"(eval):1: command not found: {name}"


def fixed(project, failing, error, fix, code=1, times=2, **options):
    for _ in range(times):
        session = Transcript(project, **options).prompt("Go on.").bash(failing, error, code).bash(fix, "ok")
    return session.reply("Done.")


def glob(project, **options):
    return fixed(project, GLOB, NO_MATCH, "grep -rn needle . --include='*.py'", **options)


def equals(project):
    return fixed(project, "echo ===", "(eval):1: == not found", "echo '==='")


def python(project, **options):
    return fixed(project, "python a.py", missing("python"), "python3 a.py", 127, **options)


def variable(project, assignment="CI=true", command="npm test"):
    return fixed(project, command, "Command timed out after 2m 0s", f"{assignment} {command}", 143)


def off_path(project, fix):
    return fixed(project, "gadget build", missing("gadget"), fix, 127)


def program(folder, name="gadget"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text('#!/bin/sh\necho "built $*"\n')
    (folder / name).chmod(0o755)
    return folder


class Shell(Transcript):
    """Its records follow the shell's folder, as the client's do."""

    def move(self, command, to):
        self.use("Bash", command=command)
        self.cwd = os.path.normpath(to)
        return self.result("ok")


def stale_folder(project, *between, **options):
    """`between` are commands that pass while the shell is still in web/."""
    session = Shell(project, **options).prompt("Go on.").move("cd web && npm test", project / "web")
    for command in between:
        session.bash(command, "ok")
    session.bash("cat web/app.js", "cat: web/app.js: No such file or directory", 1)
    return session.move(f"cd {project} && cat web/app.js", project)
