"""Whatever the daemon can refuse a page has words in the page's own table."""

import ast
import re

from tests.support import ROOT

PACKAGE = ROOT / "plancanvas"
PAGES_SIDE = ["daemon/web", "daemon/live", "daemon/process/state_guard.py", "review", "checks", "store", "plan"]
PAGES_SIDE += ["host/git.py", "jobs/runner.py"]
# Only an agent or the command line is told of these failures. A page shows a banner for `other-build`.
NEVER_ON_A_PAGE = {"undelivered", "not-moved", "secret-damaged", "database-newer", "other-build", "http"}
NEVER_ON_A_PAGE |= {"sqlite-too-old"}


def test_each_code_and_cause_is_worded():
    files = [
        file for each in PAGES_SIDE for file in [PACKAGE / each, *(PACKAGE / each).rglob("*.py")] if file.is_file()
    ]
    calls = [node for file in files for node in ast.walk(ast.parse(file.read_text())) if isinstance(node, ast.Call)]
    codes = [call.args[0] for call in calls if getattr(call.func, "id", "") == "Failure"]
    causes = [word.value for call in calls for word in call.keywords if word.arg == "cause"]
    raised = {node.value for each in codes + causes for node in ast.walk(each) if isinstance(node, ast.Constant)}
    table = (PACKAGE / "static/shell/model/error-messages.js").read_text()
    worded = set(re.findall(r'^  "?([\w-]+)"?: \(', table, re.M))
    assert raised - worded == NEVER_ON_A_PAGE
    assert worded - raised == {"ended", "unreachable"}
