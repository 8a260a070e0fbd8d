# shellcheck shell=sh
# Written by `hotstove install`. Each stored hook command sources this in a subshell, with $hook and
# $client set. Starting Python takes most of a hook's time, so the tool hook first asks if it is needed.

case ${HOTSTOVE-} in [Oo][Ff][Ff] | 0 | [Ff]alse) exit 0 ;; esac

# Whether the marker for this folder still holds. hotstove/hooks/idle.py writes it. No process is started.
is_marked() {
    folder=$PWD
    [ "$client" = claude ] && folder=${CLAUDE_PROJECT_DIR:-$PWD}
    marker=${XDG_STATE_HOME:-$HOME/.local/state}/hotstove/idle$folder/.marker
    [ -f "$marker" ] || return 1
    verdict=1 rules=
    while IFS= read -r line; do
        file=${line#?}
        case $file in "~"*) file=$HOME${file#?} ;; esac
        case $line in
        +*) [ -e "$file" ] && [ "$marker" -nt "$file" ] || return 1 ;;
        -*) [ ! -e "$file" ] || return 1 ;;
        =*) rules=$file ;;
        *) return 1 ;;
        esac
        verdict=0
    done <"$marker"
    return $verdict
}

# As much of the payload as has come, and as a variable may hold. The client may never close its end.
first_input() {
    if command -v timeout >/dev/null; then
        exec timeout 1 dd bs=120000 count=1
    elif [ "${BASH_VERSION-}" ]; then
        # shellcheck disable=SC3045
        IFS= read -r -t 1 -n 1 first && printf %s "$first" && dd bs=120000 count=1
    fi
}

# It passes its input on, even if awk cannot run.
nothing_is_due() {
    program=awk
    [ -x /usr/bin/mawk ] && program=/usr/bin/mawk # It starts in half of gawk's time.
    HOTSTOVE_FOLDER=${marker%/*} HOTSTOVE_VERSION=${rules%% *} HOTSTOVE_ROOT=${rules#* } \
        $program -f @HOOKS@/may_be_due.awk && return 0
    [ $? = 3 ] || cat
    return 1
}

unset HOTSTOVE_INPUT
if [ "$hook" = post_tool_use ] && is_marked; then
    [ "$rules" ] || exit 0
    export HOTSTOVE_INPUT=
    if [ "$client" = claude ]; then
        # In a pipeline, awk starts while the input is still being read.
        HOTSTOVE_INPUT=$(export PATH="/usr/bin:/bin:$PATH" LC_ALL=C && first_input | nothing_is_due) && exit 0
    fi
fi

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
