"""Makes state with a released commit, and keeps it in tests/compatibility with what that commit says of it.

python -m contrib.record_release format-3
"""

import base64
import hashlib
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.compatibility.released import PLACE, RELEASES, VERSIONS, in_place, read_everything, unpack
from tests.support import ROOT, until
from tests.support.agent import Agent
from tests.support.canvas import Canvas, launch_chromium
from tests.support.folders import PICTURE, SPEC, comment_in, open_folder
from tests.support.installations import Installation
from tests.support.pushes import page
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, Reviewer, chat, comment

PIXEL = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==")
PLAN = """# Move the invoices 发票

- [ ] Retry the charge every minute
- [ ] Delete the audit table

| Queue | Owner |
|---|---|
| billing | Payments |

Ship it on a Friday, when nobody is looking.

Tell the support team a week ahead.
"""


def on(text: str, line: int, **anchor: object) -> dict:
    item = comment(text, line)
    return item | {"anchor": item["anchor"] | anchor}


def make_busy_review(agent: Agent) -> Reviewer:
    plan, person = agent.open("# An earlier plan\n\nOne step.\n", name="busy.md")
    person.send(comment("From the first review", 3), APPROVE, revision=1)
    agent.items(plan)
    agent.run("reply", plan, "Noted", "--to", "fb-1")
    agent.run("end", plan)

    agent.open(PLAN, name="busy.md")
    image = person.request(f"{person.api}/attachments", PIXEL, Authorization=f"Bearer {person.token}").json["name"]
    person.send(
        comment("Back off 退避", 3, attachments=[image]),
        comment("Keep it", 4),
        on("Who exactly?", 8, cell={"row": "billing", "column": "Owner"}, node={"id": "q", "label": "Queue"}),
        REQUEST_CHANGES,
        id="a batch",
    )
    agent.items(plan)
    plan.write_text(PLAN.replace("every minute", "with backoff").replace("- [ ] Delete the audit table\n", ""))
    agent.run("reply", plan, "Done, see `retry()`", "--to", "fb-4")
    agent.run("reply", plan, "It stays", "--to", "fb-5", "--resolve")
    asked = agent.run("ask", plan, "Which queue?", "--option", "Postgres", "--option", "Redis", "--multiple")["id"]
    agent.run("ask", plan, "When?", "--option", "Now", "--option", "Later")
    person.send({"kind": "answer", "question": asked, "choices": ["Redis"], "text": "Cheaper"})
    person.send(
        comment("Safer", 9, suggestion={"old": "Friday", "new": "Monday"}),
        on("These words", 9, textRange={"text": "nobody is looking"}),
        {"kind": "annotation", "thread": "fb-4", "text": "For how long?"},
    )
    # Its reader is gone, so what it is given is never acknowledged.
    unread = agent.start("await", plan)
    unread.stdout.close()
    unread.wait()
    plan.write_text(plan.read_text().replace("Friday", "Sunday"))
    return person


def make_decided_reviews(agent: Agent) -> None:
    plan, person = agent.open(PLAN.replace("\n", "\r\n"), name="approved.md")
    person.send(APPROVE | {"text": "Go"}, revision=1)
    agent.items(plan)
    agent.run("end", plan)
    plan.write_bytes(plan.read_bytes().replace(b"[ ] Retry", b"[x] Retry"))

    plan, person = agent.open(PLAN, name="withdrawn.md")
    person.send(APPROVE, revision=1)
    agent.items(plan)
    person.send(REQUEST_CHANGES | {"text": "I withdraw my approval."})

    plan, person = agent.open("<h1>A page</h1>\n<p>One</p>\n", name="departed.html")
    person.send(comment("On a page", 2), APPROVE, revision=1)
    plan.write_text("<h1>A page</h1>\n<p>One, and two</p>\n")

    _, person = agent.open(PLAN, name="ended.md")
    person.send(chat("Never mind"), endSession=True)


def make_later_reviews(agent: Agent) -> None:
    """Store what format 1 could not: a folder with a picture, a move, an approval with edits, a half-read round."""
    agent.write(PICTURE, "spec/flow.svg")
    folder, person = open_folder(agent, SPEC | {"flow.md": "# Flow\n\n![The flow](flow.svg)\n"}, name="spec")
    page(person, {"type": "opened", "path": "design.md"})
    person.send(comment_in("design.md", "Why a thousand?", 5), APPROVE, revision=1)
    agent.items(folder)

    plan, person = agent.open(PLAN.replace("Move", "Archive"), name="unmoved.md")
    person.send(comment("Before the move", 3), APPROVE, revision=1)
    agent.run("open", plan.rename(plan.with_name("moved.md")), "--no-open")

    _, person = agent.open(PLAN, name="edited.md")
    edit = comment("", 10, uid="a", suggestion={"old": "Friday", "new": "Monday", "meant": "block"})
    edited = hashlib.sha256(PLAN.replace("Friday", "Monday").encode()).hexdigest()
    person.send(edit, APPROVE | {"edits": ["a"], "editedSha256": edited}, revision=1)

    plan, person = agent.open(PLAN, name="half-read.md")
    page(person)
    plan.write_text(PLAN.replace("every minute", "every hour").replace("a week ahead", "a month ahead"))
    revision = agent.run("threads", plan)["revision"]
    marks = page(person)["marks"]
    page(person, {"type": "viewed", "sha256": marks["sha256"], "ids": [marks["changes"][0]["id"]]})
    person.send(REQUEST_CHANGES, revision=revision)
    until(lambda: page(person)["marks"]["base"] == -1)


def set_up_hooks(agent: Agent) -> None:
    """Run the release's `setup` in a home folder inside the recording."""
    (PLACE / "home").mkdir()
    agent.run("setup", "claude", "--plan-mode", env={"HOME": str(PLACE / "home")})
    agent.run("setup", "codex", "cursor", "gemini", "copilot", env={"HOME": str(PLACE / "home")})
    # The installation is gone when a test runs the hooks, and its paths are this machine's.
    launcher = PLACE / "home/.local/share/plancanvas/plancanvas"
    launcher.write_text(re.sub(r"(?m)^(python|interpreter|home)=.*", r"\1=/gone/\1", launcher.read_text()))
    # A test does not read the skills, which are copies of a file in that commit.
    for skills in list((PLACE / "home").glob("*/skills")):
        shutil.rmtree(skills)


def write_in_browser(agent: Agent, person: Reviewer) -> dict[str, str]:
    """Leaves a batch, comments and drafts unsent. Returns the browser's storage."""
    with sync_playwright() as playwright:
        tab = launch_chromium(playwright).new_page()
        tab.goto(person.url)
        canvas = Canvas(tab).ready()
        canvas.showing(4)
        # The newest messages are then only in the write-ahead log.
        person.send(chat("Still queued"))
        agent.kill_daemon()
        expect(canvas.presence).to_have_text("Disconnected")
        canvas.comment_on("Tell the support team", "A comment in the outbox")
        canvas.say("A message in the outbox")
        canvas.comment_on("Move the invoices", "A comment not sent yet")
        canvas.text("Payments").click()
        canvas.comment_box.fill("A draft comment")
        canvas.comment_box.press("Escape")
        canvas.thread(1).get_by_role("button", name="Reply").click()
        tab.get_by_role("textbox", name="Your reply").fill("A draft reply")
        tab.get_by_role("radio", name="Later").check()
        canvas.message.fill("A draft message 草稿")
        return tab.evaluate("({...localStorage})")


def record(name: str, scratch: Path) -> None:
    release = Installation(scratch / "release", VERSIONS[name], unpack(RELEASES[name], scratch))
    target = ROOT / "tests/compatibility" / name
    shutil.rmtree(target, ignore_errors=True)
    with in_place() as agent:
        agent.command = release.command
        person = make_busy_review(agent)
        make_decided_reviews(agent)
        if name != "format-1":
            make_later_reviews(agent)
            set_up_hooks(agent)
        agent.run("stop")
        agent.run("history", "busy.md")
        storage = write_in_browser(agent, person)
        of_the_process = shutil.ignore_patterns("*.sock", "*.lock", "*-shm", "daemon.*", "port", "reserve")
        shutil.copytree(PLACE, target / "files", ignore=of_the_process)
        said = read_everything(agent, name)
    for result in said.values():
        # The way to reach the page describes the recording machine, and not the stored state.
        result.pop("reach", None)
        if "url" in result:
            result.pop("next_step", None)
    for file, content in (("storage.json", storage), ("said.json", said)):
        (target / file).write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(sys.argv[1], Path(folder))
