"""`make demo` on a machine whose `python3` will not do."""

import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

TOO_OLD = "#!/bin/sh\nexit 1\n"
# Debian's, without python3-venv: it stops half way.
UNFINISHED = '#!/bin/sh\n[ "$1" = -c ] && exit 0\nmkdir .venv; : > .venv/pyvenv.cfg; exit 1\n'


def make_venv(folder, python3, **variables):
    (folder / "bin").mkdir(exist_ok=True)
    (folder / "bin/python3").write_text(python3)
    (folder / "bin/python3").chmod(0o755)
    for tool in ("rm", "mkdir"):
        (folder / "bin" / tool).symlink_to(shutil.which(tool))
    environment = {"PATH": str(folder / "bin"), "HOME": str(folder), **variables}
    return subprocess.run([ROOT / "contrib/make-venv.sh"], cwd=folder, env=environment, capture_output=True, text=True)


def test_it_finds_a_newer_python_and_replaces_a_broken_environment(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3.13").symlink_to(sys.executable)
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv/pyvenv.cfg").touch()
    assert make_venv(tmp_path, TOO_OLD).returncode == 0
    assert subprocess.run([tmp_path / ".venv/bin/pip", "--version"], capture_output=True).returncode == 0


@pytest.mark.parametrize(("python3", "cause"), [(TOO_OLD, "3.11 or newer"), (UNFINISHED, "python3-venv")])
def test_it_says_what_is_missing_and_leaves_nothing(tmp_path, python3, cause):
    made = make_venv(tmp_path, python3, PYTHON="python3")
    assert (made.returncode, (tmp_path / ".venv").exists()) == (1, False)
    assert cause in made.stderr
