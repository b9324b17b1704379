#!/bin/sh
# Written by `plancanvas setup`, which replaces this file. To keep your own edits, delete this line.
# Hooks and units run this, so that they outlast a move or an upgrade of the installation.

version={version}
python={python}
interpreter={interpreter}
home={home}
uv={uv}
source={source}

run() {
    [ -x "$python" ] && exec "$python" -P -c 'from plancanvas.cli.main import run; run()' "$@"
}

# A link to Python may have come to lead to another version, which does not see the environment's packages.
[ -f "$home/__init__.py" ] && [ "$python" -ef "$interpreter" ] && run "$@"

# An editor's PATH may lack the folder that pipx and uv install into.
set -f
IFS=:
for folder in $PATH "$HOME/.local/bin"; do
    case $folder in /*) ;; *) continue ;; esac
    [ -x "$folder/plancanvas" ] && ! [ "$folder/plancanvas" -ef "$0" ] && exec "$folder/plancanvas" "$@"
done

# The installation was in a cache, which has been emptied since. uv only fetches it again: as uv's child, the daemon
# would not get systemd's sockets.
if [ -n "$source" ] && [ -x "$uv" ]; then
    python=$("$uv" tool run --quiet --from "$source" python -c 'import sys; print(sys.executable)' </dev/null)
    run "$@"
fi

"$python" -P -c 'import plancanvas' 2>/dev/null </dev/null && run "$@"

echo "plancanvas is no longer installed in $home. Install it again, or remove its hooks." >&2
exit 1
