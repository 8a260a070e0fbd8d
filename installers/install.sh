#!/bin/sh
# Installs or upgrades hotstove for the current user. Needs only Python 3.11 or newer.
set -eu

usage() {
    cat <<'USAGE'
Usage: install.sh [--yes] [--dry-run] [--from SOURCE] [options of `hotstove install`]

Builds a private environment, puts `hotstove` in ~/.local/bin, registers the hooks and
scans the history of your projects. Running it again upgrades.

  --yes          Keep what the scan finds without asking.
  --dry-run      Say what would happen, and change nothing.
  --from SOURCE  Install from a wheel, a folder or a git+ URL instead of this checkout.

Set PYTHON to choose the interpreter.
USAGE
}

fail() {
    printf 'install.sh: %s\n' "$*" >&2
    exit 1
}

find_python() {
    set -- python3 python3.14 python3.13 python3.12 python3.11 python
    [ -z "${PYTHON:-}" ] || set -- "$PYTHON"
    for candidate; do
        if "$candidate" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            python=$candidate
            # Debian's comes without the part that puts pip in an environment, so a later one may do better.
            ! "$python" -I -c 'import ensurepip, sqlite3' 2>/dev/null || return 0
        fi
    done
    [ -n "$python" ] ||
        fail "Python 3.11 or newer was not found (tried $*). Install it, or set PYTHON to its path."
    "$python" -I -c 'import sqlite3' 2>/dev/null ||
        fail "$python was built without SQLite. Set PYTHON to the path of another Python."
}

file_url() {
    "$python" -I -c 'import pathlib, sys; print(pathlib.Path(sys.argv[1]).resolve().as_uri())' "$1"
}

run_pip() {
    PIP_USER=0 "$env/bin/python" -I -m pip --quiet --no-input "$@" >"$env/pip.log" 2>&1 || {
        cat "$env/pip.log" >&2
        fail "pip could not install $source. Whatever was installed before is untouched."
    }
}

# A running hook keeps using the environment that it started in, so each upgrade builds a new one.
build_environment() {
    (umask 077 && mkdir -p "$data/envs")
    env=$(mktemp -d "$data/envs/$(date +%Y%m%d)-XXXXXX")
    trap 'rm -rf "$env"' EXIT
    trap 'exit 1' HUP INT TERM
    printf 'Building an environment in %s. That can take a minute.\n' "$env"
    "$python" -I -m venv "$env" ||
        fail "$python cannot make an environment. On Debian and Ubuntu, install python3-venv."
    case $source in
        *://*) url=$source ;;
        *) url=$(file_url "$source") ;;
    esac
    # Through a wheel, since pip 23.2 cannot read `NAME[EXTRAS] @ git+file:///...`.
    run_pip wheel --no-deps --wheel-dir "$env/wheel" "$url"
    set -- "$env"/wheel/hotstove-*.whl
    [ -f "$1" ] || fail "$source is not hotstove. Whatever was installed before is untouched."
    run_pip install "hotstove[mcp,web] @ $(file_url "$1")"
    rm -r "$env/wheel" "$env/pip.log"
    "$env/bin/python" -I -m hotstove --version || fail "The new environment does not run."
    trap - EXIT
}

# Not a link to pip's script, whose first line breaks on a path with a quote or a dollar sign in it.
write_command() {
    mkdir -p "$bin"
    quoted=$(printf '%s\n' "$env/bin/python" | sed "s/'/'\\\\''/g")
    printf '#!/bin/sh\n%s\nexec '\''%s'\'' -I -m hotstove "$@"\n' "$marker" "$quoted" >"$bin/.hotstove.$$"
    chmod 755 "$bin/.hotstove.$$"
    mv -f "$bin/.hotstove.$$" "$bin/hotstove"
}

# Spares the environment that hooks used until a moment ago, and any that another install.sh is building.
remove_old_environments() {
    for old in "$data"/envs/*; do
        case "$env $launcher_before" in *"/${old##*/}"*) continue ;; esac
        if [ -e "$old/finished" ] || [ -n "$(find "$old" -prune -mtime +0)" ]; then
            rm -rf "$old"
        fi
    done
}

source=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}/hotstove
bin=$HOME/.local/bin
marker="# Written by hotstove's install.sh."
python='' yes='' dry_run='' plugin=''

# For plugin/build.py: only build, with the command and the launcher in the plugin's own folder.
if [ "${1:-}" = --plugin-data ]; then
    plugin=1 data=$2 bin=$2/bin
    shift 2
fi

# Our own options are taken out of "$@"; the others go round to its end, for `hotstove install`.
remaining=$#
while [ "$remaining" -gt 0 ]; do
    case $1 in
        -h | --help) usage && exit ;;
        -y | --yes) yes=--yes ;;
        --dry-run) dry_run=1 ;;
        --from=*) source=${1#*=} ;;
        --from)
            [ "$remaining" -gt 1 ] || { usage >&2 && exit 2; }
            source=$2 remaining=$((remaining - 1))
            shift
            ;;
        *) set -- "$@" "$1" ;;
    esac
    shift
    remaining=$((remaining - 1))
done

[ "${OS:-}" != Windows_NT ] || [ -n "${WSL_DISTRO_NAME:-}" ] ||
    fail "On Windows, run: powershell -ExecutionPolicy Bypass -File installers/install.ps1"
case $data in /*) ;; *) fail "$data is a relative path. Make XDG_DATA_HOME absolute." ;; esac
if [ -e "$bin/hotstove" ] && ! grep -qxF "$marker" "$bin/hotstove"; then
    fail "$bin/hotstove was put there by something else. Remove it, or upgrade with the tool that installed it."
fi
find_python
if [ -n "$dry_run" ]; then
    printf 'Would install %s under %s with %s,\n' "$source" "$data/envs" "$python"
    printf 'write %s, run `hotstove install` and scan your history.\n' "$bin/hotstove"
    exit
fi

launcher_before=$(cat "$data/hook.sh" 2>/dev/null || true)
build_environment
write_command
if [ -n "$plugin" ]; then
    "$env/bin/python" -I -m hotstove_installers.plugin "$data" || fail "The launcher could not be written."
else
    "$env/bin/python" -I -m hotstove install "$@" ||
        fail "$bin/hotstove is in place, but \`hotstove install\` did not finish. See above, then run it again."
fi
: >"$env/finished"
remove_old_environments
[ -z "$plugin" ] || exit 0

trap : INT # Ctrl-C from here on ends only the scan.
printf '\nScanning the history of your projects.\n'
"$bin/hotstove" learn --all-projects --since all $yes ||
    echo 'The hooks are installed all the same. To scan later: hotstove learn --all-projects --since all'

case ":$PATH:" in
    *":$bin:"*) ;;
    *) printf '\n%s is not on your PATH. Add this to your shell profile:\n  export PATH="$HOME/.local/bin:$PATH"\n' "$bin" ;;
esac
