# shellcheck shell=sh
# Each hook of the plugin sources this in a subshell, with $hook and $client set. It ends in the same launcher
# as `hotstove install` writes. Unless that command was run too, nothing on the way starts a process.

installed=${XDG_DATA_HOME:-$HOME/.local/share}/hotstove

# A plugin's hooks are fixed, so this one is there even while no guard needs it.
if [ "$hook" = pre_tool_use ]; then
    set -- "$installed"/projects/*/guards.json
    [ -f "$1" ] || exit 0
fi

# The client runs an entry in its settings as well as ours, so that one gets the event.
if [ -f "$installed/hook.sh" ]; then
    grep -qsF "(hook=$hook client=$client;" "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json" \
        "$CLAUDE_PROJECT_DIR/.claude/settings.json" "$CLAUDE_PROJECT_DIR/.claude/settings.local.json" && exit 0
fi

if [ -f "$CLAUDE_PLUGIN_DATA/hotstove/hook.sh" ]; then
    . "$CLAUDE_PLUGIN_DATA/hotstove/hook.sh"
elif [ "$hook" = user_prompt_submit ]; then
    . "$CLAUDE_PLUGIN_ROOT/installers/plugin/setup.sh"
fi
