import json

from contrib.generate import generated
from plancanvas.host.settings import MERMAID_VERSION
from tests.support import ROOT


def test_generated_files_are_fresh():
    stale = [path for path, text in generated().items() if (ROOT / path).read_text() != text]
    assert not stale, "run python -m contrib.generate"


def test_the_page_asks_for_the_mermaid_that_is_pinned():
    assert json.loads((ROOT / "package.json").read_text())["dependencies"]["mermaid"] == MERMAID_VERSION
