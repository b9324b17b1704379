"""The skill as a harness hands it to the model. The script has no other source of commands."""

import re
import shlex
import textwrap
from pathlib import Path

from contrib.harnesses.turns import Derailed, found_in

_HEADING = "# Have a plan reviewed"


class Skill:
    def __init__(self, shown: str, plan: Path) -> None:
        if _HEADING not in shown:
            raise Derailed(f"The harness did not hand over the skill, but this: {shown[-500:]}")
        self._text = shown[shown.index(_HEADING) :]
        self._plan = plan

    def find(self, pattern: str) -> str:
        """The pattern's group, where the skill first has it."""
        return found_in(self._text, pattern)

    def command(self, name: str, *having: str) -> str:
        """The first example of that command with all of these words, for our plan."""
        for block in re.findall(r"^ *```sh\n(.*?)^ *```", self._text, re.M | re.S):
            for example in re.split(r"^(?=plancanvas )", textwrap.dedent(block), flags=re.M):
                if example.startswith(f"plancanvas {name} ") and all(words in example for words in having):
                    return example.strip().replace("PLAN", shlex.quote(str(self._plan)))
        raise Derailed(f"The skill shows no `{' '.join((name, *having))}`.")
