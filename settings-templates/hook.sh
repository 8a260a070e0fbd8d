# shellcheck shell=sh
# Written by `hotstove install`. Each stored hook command sources this in a subshell, with $hook and
# $client set. Everything before Python is built into the shell, and so starts no process.

case ${HOTSTOVE-} in [Oo][Ff][Ff] | 0 | [Ff]alse) exit 0 ;; esac

# Whether the tool hook is known to have nothing to do here. hotstove/hooks/idle.py writes the marker.
idle() {
    folder=$PWD
    [ "$client" = claude ] && folder=${CLAUDE_PROJECT_DIR:-$PWD}
    marker=${XDG_STATE_HOME:-$HOME/.local/state}/hotstove/idle$folder/.marker
    [ -f "$marker" ] || return 1
    verdict=1
    while IFS= read -r line; do
        file=${line#?}
        case $file in "~"*) file=$HOME${file#?} ;; esac
        case $line in
        +*) [ -e "$file" ] && [ "$marker" -nt "$file" ] || return 1 ;;
        -*) [ ! -e "$file" ] || return 1 ;;
        *) return 1 ;;
        esac
        verdict=0
    done <"$marker"
    return $verdict
}

[ "$hook" = post_tool_use ] && idle && exit 0

set -- @PYTHON@ -I -S @HOOKS@/"$hook".py "$client" @IMPORT_PATH@
[ "$hook" = user_prompt_submit ] || exec "$@"

# A hook that starts exits 0, so these mean that Python or the code is gone. The user is told once: the
# file `stopped` stays until a session starts well.
"$@"
case $? in 1 | 2 | 126 | 127 | 134) ;; *) exit 0 ;; esac
state=${XDG_STATE_HOME:-$HOME/.local/state}/hotstove
case $state in /*) ;; *) exit 0 ;; esac
umask 077
set -C
[ "${CLAUDE_CODE_ENTRYPOINT-}" != sdk-cli ] && mkdir -p "$state" && true >"$state/stopped" &&
    echo '{"systemMessage": "hotstove has stopped working: its Python or its code is gone. Install it again. Your lessons are safe."}'
exit 0
