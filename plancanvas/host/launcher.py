"""Writes the script that hooks and units run. The script has a fixed path, and finds plancanvas wherever it is."""

import json
import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from plancanvas import HOME, __version__
from plancanvas.host.builds import is_newer
from plancanvas.host.files import write_atomically
from plancanvas.host.system import launcher_path

MODE = 0o755


def launcher_text() -> str:
    values = {"version": __version__, "python": sys.executable, "home": HOME, "uv": "", "source": ""}
    values["interpreter"] = os.path.realpath(sys.executable)
    if is_temporary():
        values |= {"uv": os.environ.get("UV") or shutil.which("uv") or "", "source": installed_from()}
    template = Path(HOME, "host", "launcher.sh").read_text(encoding="utf-8")
    return re.sub(r"=\{(\w+)\}", lambda found: f"={shlex.quote(values[found[1]])}", template)


def recorded() -> dict[str, str]:
    """Return the launcher's variables, or {} if there is no launcher or the person has made it their own."""
    with suppress(OSError, ValueError):
        mark, _, rest = Path(launcher_path()).read_text(encoding="utf-8").partition("\n\n")
        if "plancanvas setup" in mark:
            return dict(word.split("=", 1) for word in shlex.split(rest.partition("\n\n")[0]))
    return {}


def follow_this_installation() -> None:
    """Point the launcher at this installation if the one that it names is gone or older."""
    named = recorded()
    if not {"python", "interpreter", "home", "version"} <= named.keys():
        return
    has_its_python = os.path.exists(named["python"]) and os.path.realpath(named["python"]) == named["interpreter"]
    is_there = has_its_python and os.path.exists(os.path.join(named["home"], "__init__.py"))
    is_older = named["version"] != __version__ and is_newer(__version__, than=named["version"])
    if not is_there or is_older:
        with suppress(OSError):
            write_atomically(launcher_path(), launcher_text().encode(), MODE)


def is_temporary() -> bool:
    """Return whether plancanvas runs from the cache of `uvx` or `pipx run`, which is emptied now and then."""
    return any(os.path.exists(folder / "CACHEDIR.TAG") for folder in Path(sys.prefix).resolve().parents)


def installed_from() -> str:
    """Return this installation's source as pip and uv take it. The bare name on PyPI is not ours."""
    # `metadata` is slow to import, and a cold `open` loads this module.
    from importlib import metadata

    try:
        origin = json.loads(metadata.distribution("plancanvas").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return ""
    checkout = origin.get("vcs_info")
    if checkout:
        return f"{checkout['vcs']}+{origin['url']}@{checkout['commit_id']}"
    return str(origin.get("url", ""))
