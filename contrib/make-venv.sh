#!/bin/sh
# Makes .venv with a Python that is new enough: $PYTHON if that is set, else the first that it finds.
# A .venv that works is left alone, and one that was not finished is not left behind.
set -eu

is_new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

[ -f .venv/pyvenv.cfg ] && [ -x .venv/bin/pip ] && is_new_enough .venv/bin/python && exit 0

if [ -n "${PYTHON:-}" ]; then
    set -- "$PYTHON"
else
    set -- python3 python3.15 python3.14 python3.13 python3.12 python3.11 python
    # Where Homebrew, pyenv and uv put theirs, which need not be on PATH.
    set -- "$@" /opt/homebrew/bin/python3 /usr/local/bin/python3 "$HOME"/.pyenv/versions/3.*/bin/python3
    set -- "$@" "$HOME"/.local/share/uv/python/cpython-3.*/bin/python3
fi

problem="none was found"
for python in "$@"; do
    is_new_enough "$python" || continue
    rm -rf .venv
    "$python" -m venv .venv >&2 && exit 0
    rm -rf .venv
    problem="$python cannot make a virtual environment (on Debian, install python3-venv)"
done

echo "plancanvas needs Python 3.11 or newer, and $problem." >&2
echo "Install one, or name it: make demo PYTHON=/path/to/python3" >&2
exit 1
