"""Other installations of plancanvas, beside the one under test."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import plancanvas


class Installation:
    """A copy of the package in an environment of its own. It borrows the dependencies, so it needs no network."""

    def __init__(self, folder, version=plancanvas.__version__, package=plancanvas.HOME):
        self.folder = Path(folder)
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", self.folder], check=True)
        (self.packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        self.install(version, package)

    @property
    def packages(self):
        return next(self.folder.glob("lib/python*/site-packages"))

    @property
    def command(self):
        return [self.folder / "bin/python", "-P", "-m", "plancanvas"]

    def install(self, version, package=plancanvas.HOME):
        home = self.packages / "plancanvas"
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(package, home, ignore=shutil.ignore_patterns("vendor", "__pycache__"))
        text = (home / "__init__.py").read_text()
        (home / "__init__.py").write_text(re.sub(r'__version__ = ".*"', f'__version__ = "{version}"', text))

    def move_to(self, folder):
        os.rename(self.folder, folder)
        self.folder = Path(folder)
