"""Makes state with a released commit, and keeps it in tests/compatibility with what that commit says of it.

python -m contrib.record_release format-1
"""

import base64
import json
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.compatibility.released import PLACE, RELEASES, in_place, read_everything, unpack
from tests.support import ROOT
from tests.support.agent import Agent
from tests.support.canvas import Canvas, launch_chromium
from tests.support.installations import Installation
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


def write_in_browser(agent: Agent, person: Reviewer) -> dict[str, str]:
    """Leaves a batch, comments and drafts unsent. Returns the browser's storage."""
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        page.goto(person.url)
        canvas = Canvas(page).ready()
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
        page.get_by_role("textbox", name="Your reply").fill("A draft reply")
        page.get_by_role("radio", name="Later").check()
        canvas.message.fill("A draft message 草稿")
        return page.evaluate("({...localStorage})")


def record(name: str, scratch: Path) -> None:
    release = Installation(scratch / "release", "0.1.0", unpack(RELEASES[name], scratch))
    target = ROOT / "tests/compatibility" / name
    shutil.rmtree(target, ignore_errors=True)
    with in_place() as agent:
        agent.command = release.command
        person = make_busy_review(agent)
        make_decided_reviews(agent)
        agent.run("stop")
        agent.run("history", "busy.md")
        storage = write_in_browser(agent, person)
        of_the_process = shutil.ignore_patterns("*.sock", "*.lock", "*-shm", "daemon.*", "port")
        shutil.copytree(PLACE, target / "files", ignore=of_the_process)
        said = read_everything(agent)
    for file, content in (("storage.json", storage), ("said.json", said)):
        (target / file).write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(sys.argv[1], Path(folder))
