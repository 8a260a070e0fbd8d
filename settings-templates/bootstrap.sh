#!/bin/sh
# Written by `hotstove install --scope project --bootstrap`. Commit it.
# In CI or a cloud session the home folder is new, so this installs hotstove there when the session starts.
# It does so only if the job sets HOTSTOVE_TRUST_PROJECT=1. A step before the session may run it too.

source=@SOURCE@

mode=${1-}
data=${XDG_DATA_HOME:-$HOME/.local/share}/hotstove
cd "$(dirname "$0")/.." || exit 1

fail() {
    if [ "$mode" = --hook ]; then
        printf '{"systemMessage": "hotstove was not installed. %s"}\n' "$1"
    else
        printf 'hotstove was not installed. %s\n' "$1" >&2
    fi
    exit 1
}

is_trusted() {
    case ${HOTSTOVE_TRUST_PROJECT-} in 1 | [Tt]rue | TRUE) ;; *) return 1 ;; esac
    ! grep -qs HOTSTOVE_TRUST_PROJECT .claude/settings.json .claude/settings.local.json
}

# An installation that a person made is left alone. One that a cache kept must be of this source.
is_installed() {
    [ -f "$data/hook.sh" ] || return 1
    grep -q /envs/bootstrap- "$data/hook.sh" || return 0
    for env in "$data/envs/$name"-*; do
        [ -x "$env/bin/python" ] && grep -qF "/${env##*/}/" "$data/hook.sh" && return
    done
    return 1
}

build() {
    [ "${OS-}" != Windows_NT ] || [ -n "${WSL_DISTRO_NAME-}" ] || fail 'On Windows, run install.ps1 in a step first.'
    for python in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11 python ''; do
        [ -n "$python" ] || fail 'It needs Python 3.11 or newer, with venv. Install that, or set PYTHON.'
        "$python" -I -c 'import ensurepip, sqlite3, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
    done
    (umask 077 && mkdir -p "$data/envs") && env=$(mktemp -d "$data/envs/$name-XXXXXX") ||
        fail 'The home folder cannot be written. Set XDG_DATA_HOME and XDG_STATE_HOME.'
    trap 'rm -rf "$env"' EXIT
    trap 'exit 1' HUP INT TERM
    {
        "$python" -I -m venv "$env" &&
            "$env/bin/python" -I -m pip --quiet --no-input wheel --no-deps --wheel-dir "$env" "$source" &&
            set -- "$env"/hotstove-*.whl &&
            PIP_USER=0 "$env/bin/python" -I -m pip --quiet --no-input install "$1${HOTSTOVE_SYNC_URL:+[postgres]}" &&
            "$env/bin/python" -I -m hotstove_installers.bootstrap
    } </dev/null >&2 ||
        fail 'Check the network and the source. To see the error, run: sh .claude/hotstove-bootstrap.sh'
    trap - EXIT
}

case ${HOTSTOVE-} in [Oo][Ff][Ff] | 0 | [Ff]alse) exit 0 ;; esac
if ! is_trusted; then
    # On a person's own machine there is nothing to say.
    [ "$mode" != --hook ] || { [ -n "${CI-}${CLAUDE_CODE_REMOTE-}" ] && [ ! -f "$data/hook.sh" ]; } || exit 0
    fail 'To get the lessons of this project, set HOTSTOVE_TRUST_PROJECT=1 in the job, and not in .claude/.'
fi

name=bootstrap-$({ printf %s "$source" && [ -f "$source" ] && cat "$source"; } | cksum | cut -d ' ' -f 1)
[ -f "$data/hook.sh" ] && has_started=1 || has_started=''
is_installed || build
[ "$mode" = --hook ] || exit 0

[ -z "${CLAUDE_ENV_FILE-}" ] || echo 'export PATH="$PATH:$HOME/.local/bin"' >>"$CLAUDE_ENV_FILE"
# The usual entry ran at the same time as this one. If it found no launcher, its work is still to do.
[ -n "$has_started" ] || (hook=session_start client=claude; . "$data/hook.sh")
