#!/bin/sh
# Make .venv with $PYTHON, or else with the first Python on the PATH that is new enough.
set -eu
cd "$(dirname "$0")/.."

new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

if .venv/bin/python -m pip --version >/dev/null 2>&1; then
    new_enough .venv/bin/python ||
        fail "Upcard needs Python 3.11 or later, and .venv has $(.venv/bin/python -V 2>&1)." \
            "Remove .venv and run make again."
    exit 0
fi

if [ -n "${PYTHON:-}" ]; then
    set -- "$PYTHON"
else
    set -- python3 python3.14 python3.13 python3.12 python3.11 python
fi

for python; do
    new_enough "$python" || continue
    echo "Making .venv with $("$python" -V)"
    "$python" -m venv .venv ||
        fail "Could not make .venv. On Debian and Ubuntu, install python3-venv and run make again."
    exit 0
done

found=$("$1" -V 2>&1) || found="not installed"
fail "Upcard needs Python 3.11 or later, and $1 is $found." \
    "Install a newer one, or name it: make run PYTHON=/path/to/python3.12"
