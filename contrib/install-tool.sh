#!/bin/sh
# Usage: install-tool.sh COMMAND PACKAGE...
# Installs the Debian packages unless the command is there. It says so first, and never asks for a password.
set -eu

tool=$1
shift
command -v "$tool" >/dev/null && exit 0

as_root=env
[ "$(id -u)" = 0 ] || as_root="sudo -n env"
if command -v apt-get >/dev/null && $as_root true 2>/dev/null; then
    echo "$tool is missing, so apt-get now installs these system packages: $*" >&2
    $as_root apt-get update -qq
    $as_root DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
else
    echo "$tool is missing, and cannot be installed from here." >&2
    exit 1
fi
