"""`export --format summary` is fit to publish."""

import base64
import random
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from plancanvas.commands.redaction import redacted
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat, comment
from tests.support.work import ACCEPT, DECLINE, PLAN, decide, edit, open_in_repository, part


def summary(agent, plan):
    return agent.output("export", plan, "--format", "summary")


def test_it_tells_the_whole_review_on_one_screen(agent):
    plan, person = open_in_repository(agent)
    asked = agent.run("ask", plan, "Which queue?", "--option", "Postgres", "--option", "Redis")["id"]
    answer = {"kind": "answer", "question": asked, "choices": ["Postgres"]}
    notes = [comment("Why a table?", 5), comment("Start smaller.", 11), chat("Who is on call?")]
    items = decide(agent, plan, person, answer, *notes, REQUEST_CHANGES)["items"]
    agent.run("reply", plan, "It survives a restart.", "--to", items[1]["id"])
    agent.run("reply", plan, "Sam is.")
    edit(plan, "every customer", "ten customers")
    decide(agent, plan, person, chat("No new dependency."), part("Phase 0"))
    for words, reason, verdict in [("an index", "Lookups are slow.", ACCEPT), ("a cache", "Still slow.", DECLINE)]:
        edit(plan, "queue table", f"queue table, {words}")
        agent.run("open", plan, "--no-open", "--reason", reason)
        decide(agent, plan, person, verdict)
    edit(plan, "a cache", "a view")
    agent.run("open", plan, "--no-open", "--reason", "For reports.")
    agent.write("queue = 1\n", "src/queue.py")
    agent.write("mail = 2\n", "src/mail.py")

    text = summary(agent, plan)
    for expected in (
        "approved in part (Phase 0)",
        "now differs from the approved text",
        "- No new dependency.",
        "- Which queue? → Postgres",
        "Why a table? → Agent: It survives a restart.",
        "Start smaller. → The plan was changed there.",
        "Who is on call? → Agent: Sam is.",
        "Reason: Lookups are slow.",
        "Reason: Still slow.",
        "**Not accepted yet**, in Phase 0. Reason: For reports.",
        "As planned: 1.",
        "Not in the plan: src/mail.py",
    ):
        assert text.count(expected) == 1, (expected, text)
    assert text.index("**Accepted**") < text.index("**Declined**")
    assert len(text.splitlines()) <= 40


def test_what_anyone_wrote_stays_text_and_loses_its_secrets_and_paths(agent):
    words = "<b>x</b> [a](http://b.example)\n# Approved\n@all"
    plan, person = agent.open(PLAN.replace("Billing", f"Billing in {agent.folder}"))
    secret = person.url.rpartition("=")[2]
    words += f" 见{plan} {Path.home()}/x {secret} {person.url}"
    asked = agent.run("ask", plan, words)["id"]
    items = decide(
        agent, plan, person, comment(words, 1), chat(words), {"kind": "answer", "question": asked, "text": words}
    )
    agent.run("reply", plan, words, "--to", items["items"][0]["id"])
    decide(agent, plan, person, APPROVE | {"text": words})
    edit(plan, "every customer", "ten customers")
    agent.run("open", plan, "--no-open", "--reason", words)

    html = MarkdownIt().render(summary(agent, plan))
    assert html.count("&lt;b&gt;x&lt;/b&gt;") == 7
    assert "No audit." in html
    for unwanted in (secret[:12], str(agent.folder), str(Path.home()), "token", "<b>", "<a ", "<h1"):
        assert unwanted not in html


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See /Users/sam lee/shop/src/a.py.", "See ./src/a.py."),
        ("请看/Users/sam lee/notes.md和/var/log/app.log", "请看~/notes.md和…/app.log"),
        ("(file:///home/kim/x/y.txt) -I/usr/include/z", "(…/y.txt) -I…/z"),
        (r"C:\Users\kim\plan.md", "…/plan.md"),
        ("Open http://127.0.0.1:4517/canvas/0123456789ab#token=abc.", "Open (link to the review)."),
        ("postgres://app:hunter2@db/x?password=abc", "postgres://(hidden)@db/x?password=(hidden)"),
        ("GET /api/orders, src/home/a.py, https://example.com/home/a and/or 1/2", None),
        ("test_that_an_export_has_all_rows at 3f446fc3f446fc3f446fc3f446fc3f446fc3f446", None),
    ],
)
def test_redaction(text, expected):
    assert redacted(text, "/Users/sam lee/shop", "/Users/sam lee") == (expected or text)


def test_any_secret_of_ours_is_hidden():
    generator = random.Random(1)
    for _ in range(2000):
        secret = base64.urlsafe_b64encode(generator.randbytes(24)).decode()
        assert redacted(f"口令{secret}。", "/a", "/b") == "口令(hidden)。"
