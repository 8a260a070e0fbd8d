"""Histories and files that give each detector something to find."""

import json

from tests.support import Transcript

REJECTED = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected. "
    "To tell you how to proceed, the user said:\n"
)
# How people's editors and habits change a file without changing what it says.
SAVED_AS = {
    "plain": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "spaces": lambda text: "".join(f" {line}  \n" for line in text.splitlines()),
    "no-break-spaces": lambda text: text.replace("# ", "#\u00a0"),
}


def write(project, path, text):
    file = project / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return file


def mistake(project, **options):
    transcript = Transcript(project, **options).prompt("Run it")
    return transcript.bash("python app.py", "bash: python: command not found", 127).bash(
        "python3 app.py", "ok"
    )


def correction(project, text="no, use pnpm not npm"):
    return Transcript(project).prompt("Install it").reply("Running npm.").prompt(text)


def revert(project):
    return Transcript(project).edit("app.py", "x = 1", "x = 2").edit("app.py", "x = 2", "x = 1")


def denial(project, reason="Force pushes are not allowed"):
    return (
        Transcript(project)
        .use("Bash", command="git push --force")
        .result(f"PreToolUse:Bash hook error: {reason}", error=True, toolDenialKind="permission-rule")
    )


def reports(project, first="SQL injection in the login query", second="Login query allows SQL injection"):
    marker = '<!-- RUNE:FINDING id="SEC-001" file="src/db.py" line="42" severity="P1" -->'
    write(project, "tmp/reviews/1/TOME.md", f"# Review\n\n### SEC-001: {first}\n{marker}\n")
    write(project, "tmp/audit/2/TOME.md", f"# Audit\n\n### SEC-004: {second}\n")


def checkpoint(project, error="3 tests still fail", run="a"):
    phases = {"plan": {"status": "completed"}, "mend": {"status": "failed", "error": error}}
    write(project, f".rune/arc/{run}/checkpoint.json", json.dumps({"phases": phases}, indent=2))


def texts(cli):
    return [lesson["lesson"] for lesson in cli("list", "--json").json]


def found(cli, detector):
    return cli("learn", "--detector", detector, "--dry-run", "--json").json["patterns"]
