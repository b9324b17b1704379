#!/bin/sh
# Installs the three browsers that tests/engines drives, with their drivers and a virtual screen.
set -eu
cd "$(dirname "$0")/.."

contrib/install-tool.sh chromium chromium
contrib/install-tool.sh chromedriver chromium-driver
contrib/install-tool.sh firefox-esr firefox-esr
contrib/install-tool.sh WebKitWebDriver webkit2gtk-driver
contrib/install-tool.sh Xvfb xvfb

# Debian has no geckodriver.
prefix=$PWD/.venv/geckodriver
if command -v geckodriver >/dev/null || [ -x "$prefix/bin/geckodriver" ]; then
    exit 0
fi
if ! command -v micromamba >/dev/null; then
    echo "geckodriver is missing. Put it on PATH, or install micromamba and run this again." >&2
    exit 1
fi
micromamba create --yes --quiet --root-prefix "$PWD/.venv/mamba" --prefix "$prefix" \
    --override-channels --channel conda-forge geckodriver
