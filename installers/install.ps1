# Installs or upgrades hotstove for the current user. Needs only Python 3.11 or newer.
#
#   powershell -ExecutionPolicy Bypass -File installers\install.ps1 [--yes] [--dry-run] [--from SOURCE] [...]
#
# This finds a Python, and install_windows.py does the rest. Set PYTHON to choose the interpreter.
# Keep this file in ASCII, and to what Windows PowerShell 5.1 understands.

# The caller's session may have 'Stop', under which 5.1 takes any output on stderr for an error.
$ErrorActionPreference = 'Continue'

function Test-Python($program) {
    # Only the answer counts. Windows has python.exe and python3.exe even with no Python: they point to the Store.
    try {
        $answer = & $program -I -c 'import ensurepip, sys, venv; print(sys.version_info >= (3, 11))' 2>$null
        return "$answer" -eq 'True'
    } catch {
        return $false
    }
}

function Find-Python($names) {
    foreach ($name in $names) {
        if ($name -match '[\\/]') {
            if (Test-Python $name) { return $name }
            continue
        }
        # Every match, since the Store's may come first on PATH.
        foreach ($found in @(Get-Command $name -CommandType Application -All -ErrorAction SilentlyContinue)) {
            if (Test-Python $found.Path) { return $found.Path }
        }
    }
}

$names = 'py', 'python', 'python3', 'python3.14', 'python3.13', 'python3.12', 'python3.11'
if ($env:PYTHON) { $names = @($env:PYTHON) }
$python = Find-Python $names
if (-not $python) {
    [Console]::Error.WriteLine(
        "install.ps1: Python 3.11 or newer was not found (tried $($names -join ', ')). " +
        'Install it, for instance with `winget install Python.Python.3.13`, or set PYTHON to its path.')
    exit 1
}

& $python -I (Join-Path $PSScriptRoot 'install_windows.py') @args
exit $LASTEXITCODE
