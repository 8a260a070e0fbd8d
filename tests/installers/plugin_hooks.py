"""`python -m tests.installers.plugin_hooks` writes the plugin's hooks/hooks.json from settings-templates/."""

import json

from hotstove_installers import forms, registration
from tests.client.driver import CHECKOUT

PATH = CHECKOUT / "hooks/hooks.json"
# Only a job waits for the build. A person's session goes on at once.
SETUP_SECONDS = 300
# Windows without Git Bash. It leaves the same mark as setup.sh, so the two say it once between them.
ON_WINDOWS = (
    "try { $f = $env:CLAUDE_PLUGIN_DATA + '/hotstove/failure'; if (!(Test-Path -LiteralPath $f)) { "
    "$m = [IO.File]::ReadAllText($env:CLAUDE_PLUGIN_ROOT + '/installers/plugin/windows.txt').Trim(); "
    "$null = [IO.Directory]::CreateDirectory($env:CLAUDE_PLUGIN_DATA + '/hotstove'); "
    "[IO.File]::WriteAllText($f, $m); @{systemMessage = $m} | ConvertTo-Json -Compress } } catch {}; "
)


def command(hook, script, powershell=""):
    # Without braces: the client would paste the path into the command, where a quote in it is syntax.
    source = f'(hook={hook} client=claude; . "$CLAUDE_PLUGIN_ROOT/installers/plugin/{script}") 2>/dev/null'
    return forms.for_both_shells(source, powershell)


def render():
    entries = registration.template("claude") | registration.template("claude", opt_in=True)
    hooks = {
        event: [{"hooks": [entry | {"command": command(forms.hook_name(entry), "hook.sh")}]}]
        for event, entry in entries.items()
    }
    setup = {"type": "command", "command": command("setup", "setup.sh", ON_WINDOWS), "timeout": SETUP_SECONDS}
    hooks["SessionStart"].append({"matcher": "startup|resume", "hooks": [setup]})
    return json.dumps({"hooks": hooks}, indent=2) + "\n"


if __name__ == "__main__":
    PATH.write_text(render())
