# shellcheck shell=sh
# Starts the build of the plugin's environment if one is due, and shows any message about it once.
# It is sourced at session start with hook=setup, and at each prompt for as long as there is no environment.

case ${HOTSTOVE-} in [Oo][Ff][Ff] | 0 | [Ff]alse) exit 0 ;; esac
[ -z "${COPILOT_CLI-}" ] || [ -n "${CLAUDE_CODE_SESSION_ID-}" ] || exit 0 # It also takes these plugins.
folder=${CLAUDE_PLUGIN_DATA:?}/hotstove

report() {
    [ "$(cat "$folder/failure")" != "$1" ] || return 0
    printf '%s\n' "$1" >"$folder/failure"
    printf '{"systemMessage": "%s"}\n' "$1" >"$folder/notice.json"
}

start_build() {
    (umask 077 && mkdir -p "$folder")
    printf '%s\n' "$CLAUDE_PLUGIN_ROOT" >"$folder/source"
    if [ "${OS-}" = Windows_NT ] && [ -z "${WSL_DISTRO_NAME-}" ]; then
        report "$(cat "$CLAUDE_PLUGIN_ROOT/installers/plugin/windows.txt")"
        return
    fi
    for python in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$python" -I -S -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null; then
            "$python" -I -S "$CLAUDE_PLUGIN_ROOT/installers/plugin/build.py" "$folder" "$1"
            return
        fi
    done
    report 'hotstove needs Python 3.11 or newer, and found none. Install it, or set PYTHON to its path, and start a new session.'
}

case ${HOTSTOVE_TRUST_PROJECT-} in 1 | [Tt]rue | TRUE) is_job=1 ;; *) is_job='' ;; esac
if [ "$hook" = setup ] && [ -n "$is_job" ] && [ ! -f "$folder/hook.sh" ]; then
    # A job has only this session, so it waits. The usual entry has already found no launcher, and left.
    start_build 280 </dev/null
    if [ -f "$folder/hook.sh" ]; then
        hook=session_start
        . "$CLAUDE_PLUGIN_ROOT/installers/plugin/hook.sh"
    fi
elif [ "$hook" = setup ] || [ ! -d "$folder" ]; then # A plugin that is loaded in a session misses its start.
    start_build 0 </dev/null
fi

# Of several sessions, only one can rename it.
if [ -f "$folder/notice.json" ] && mv "$folder/notice.json" "$folder/notice.$$"; then
    cat "$folder/notice.$$"
    rm "$folder/notice.$$"
fi
