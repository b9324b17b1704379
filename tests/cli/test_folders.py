"""A folder is one plan: one conversation, and one approval of all its documents."""

import hashlib
import json
import os
import subprocess

import pytest

from tests.support import until
from tests.support.folders import PICTURE, SPEC, comment_in, git, open_folder, write_folder
from tests.support.pushes import inbox, page
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, Reviewer, chat, comment


def paths(agent, folder):
    return [file["path"] for file in agent.run("open", folder, "--no-open")["files"]]


def test_open_lists_each_document_with_its_own_hash_in_reading_order(agent):
    folder = write_folder(
        agent, SPEC | {"proposal.md": b"\xef\xbb\xbf# Why\r\n", "notes-10.md": "", "notes-2.md": "x", "spec.json": "{}"}
    )
    order = ["proposal.md", "requirements.md", "design.md", "tasks.md", "notes-2.md", "notes-10.md", "spec.json"]
    assert agent.run("open", f"{folder}/", "--no-open")["files"] == [
        {"path": path, "sha256": hashlib.sha256((folder / path).read_bytes()).hexdigest()}
        for path in [*order, "contracts/api.yaml"]
    ]


def test_a_one_file_plan_is_listed_too_and_its_anchors_name_it(agent):
    plan, person = agent.open()
    opened = agent.run("open", plan, "--no-open")
    assert opened["files"] == [{"path": "plan.md", "sha256": opened["sha256"]}]
    person.send(comment("Plain", 3), comment_in("plan.md", "Named", 3))
    assert person.post(comment_in("other.md", "Elsewhere", 3)).status == 400
    assert [item["anchor"]["file"] for item in agent.items(plan)] == [str(plan)] * 2


def test_the_documents_are_the_text_files_that_are_neither_hidden_nor_ignored(agent):
    git(agent.folder, "init")
    agent.write("*.log\nbuild/\n!keep.log\n", ".gitignore")
    texts = ["a.md", "keep.log", "run.log", "build/out.md", "sub/local.md", "sub/設計 1.md", "Makefile", "-rf.md"]
    others = {".env": "x", ".cache/a.md": "x", "sub/.gitignore": "local.md", "flow.svg": PICTURE, "a.bin": b"\0\1"}
    folder = write_folder(agent, dict.fromkeys(texts, "text\n") | others)
    write_folder(agent, dict.fromkeys(["a.md~", "#a.md#", "a.md.orig"], "left over"))
    os.mkfifo(folder / "pipe.md")
    ignored = [
        path for path in texts if not subprocess.run(["git", "check-ignore", "-q", "--", path], cwd=folder).returncode
    ]
    assert len(ignored) == 3
    assert sorted(paths(agent, folder)) == sorted(set(texts) - set(ignored))


def test_a_folder_that_git_ignores_as_a_whole_still_opens(agent):
    git(agent.folder, "init")
    agent.write("specs/\n", ".gitignore")
    assert paths(agent, write_folder(agent)) == list(SPEC)


def test_git_runs_no_program_that_the_repository_names(agent):
    git(agent.folder, "init")
    folder = write_folder(agent)
    git(agent.folder, "add", ".")
    git(agent.folder, "config", "core.fsmonitor", f"touch {agent.folder}/ran #")
    assert paths(agent, folder) == list(SPEC)
    assert not (agent.folder / "ran").exists()
    git(agent.folder, "ls-files")
    assert (agent.folder / "ran").exists()


def test_a_link_that_leads_out_is_left_out_and_open_says_so(agent):
    folder = write_folder(agent)
    (folder / "keys.txt").symlink_to(agent.write("secret", "keys.txt"))
    opened = agent.run("open", folder, "--no-open")
    assert ([file["path"] for file in opened["files"]], "keys.txt" in opened["warning"]) == (list(SPEC), True)


@pytest.mark.parametrize(
    ("documents", "code", "words"),
    [
        ({f"{number}.md": "x" for number in range(201)}, "too-large", "200 documents"),
        ({f"{number}.txt": "x" * 4_200_000 for number in range(5)}, "too-large", "20 MB"),
        ({"b.yaml": "名: 值".encode("gbk")}, "not-utf8", "b.yaml"),
        ({"a.md": "x", "b\nc.md": "x"}, "bad-name", "b\\nc.md"),
        ({".a.md": "x", "b.png": "x"}, "no-documents", "no text file"),
    ],
    ids=["count", "size", "encoding", "name", "empty"],
)
def test_a_folder_that_cannot_be_a_plan_is_refused_with_the_cause_and_starts_no_daemon(agent, documents, code, words):
    failure = agent.refused("open", write_folder(agent, documents))
    assert (failure["code"], words in failure["error"], agent.daemons()) == (code, True, [])


def test_two_hundred_documents_open(agent):
    assert len(paths(agent, write_folder(agent, {f"{number}.md": "x" for number in range(200)}))) == 200


def test_a_comment_names_its_document_and_that_documents_own_lines(agent):
    folder, person = open_folder(agent)
    suggesting = comment_in("./tasks.md", "", 4) | {"suggestion": {"old": "route", "new": "job"}}
    person.send(
        comment_in("design.md", "Why?", 9), comment_in(f"{folder}/contracts/api.yaml", "Page it", 2, 3), suggesting
    )
    anchors = [item["anchor"] for item in agent.run("history", folder)["items"]]
    assert [(each["file"], each["lines"], each["headings"]) for each in anchors] == [
        (f"{folder}/design.md", {"start": 9, "end": 9}, ["Design", "Limits"]),
        (f"{folder}/contracts/api.yaml", {"start": 2, "end": 3}, []),
        (f"{folder}/tasks.md", {"start": 4, "end": 4}, ["Tasks"]),
    ]
    assert anchors[0]["snippet"] == "One export for each customer runs at any moment."
    compact = agent.items(folder, "--compact")[0]
    assert (compact["file"], compact["lines"]) == (f"{folder}/design.md", "9")


@pytest.mark.parametrize(
    "bad",
    [comment("x", 1), comment_in("gone.md", "x", 1), comment_in("../x.md", "x", 1), comment_in("tasks.md", "x", 5)],
)
def test_lines_that_are_in_no_document_are_refused(agent, bad):
    _, person = open_folder(agent)
    assert person.post(bad).status == 400


def test_a_comment_follows_its_text_when_a_file_is_split(agent):
    folder, person = open_folder(agent)
    person.send(comment_in("design.md", "Why?", 9), comment_in("design.md", "Fine", 5))
    flow, heading, limits = SPEC["design.md"].partition("## Limits")
    (folder / "design.md").write_text(flow)
    (folder / "limits.md").write_text(heading + limits.replace("any moment", "a time"))
    threads = agent.run("threads", folder)["threads"]
    assert [(each["anchor"]["file"], each["anchor"]["lines"]["start"], each["placement"]) for each in threads] == [
        (f"{folder}/limits.md", 3, "changed"),
        (f"{folder}/design.md", 5, "same"),
    ]


EDITS = {
    "edited": (lambda folder: (folder / "contracts/api.yaml").write_text("paths: {}\n"), ["contracts/api.yaml"]),
    "added": (lambda folder: (folder / "empty.md").touch(), ["empty.md"]),
    "removed": (lambda folder: (folder / "design.md").unlink(), ["design.md"]),
    "renamed": (lambda folder: (folder / "design.md").rename(folder / "plan.md"), ["design.md", "plan.md"]),
}


@pytest.mark.parametrize(("edit", "changed"), EDITS.values(), ids=EDITS)
def test_one_approval_covers_the_set_and_ticks_do_not_lapse_it(agent, edit, changed):
    folder, person = open_folder(agent)
    person.send(APPROVE, revision=1)
    (folder / "tasks.md").write_text(SPEC["tasks.md"].replace("[ ]", "[x]", 1))
    agent.write("hidden", "specs/export/.notes")
    assert agent.run("check", folder)["status"] == agent.run("check", folder / "design.md")["status"] == "approved"
    edit(folder)
    for asked in (folder, folder / "design.md"):
        checked = agent.run("check", asked, exits=1)
        assert (checked["status"], checked["changedFiles"], checked["file"]) == ("changed", changed, str(folder))
    assert agent.items(folder)[0]["lapsedApproval"]


def test_check_answers_for_the_folder_only_of_a_document_that_has_no_review_of_its_own(agent):
    folder, person = open_folder(agent)
    hidden = agent.write("# Not shown\n", "specs/export/.draft.md")
    person.send(APPROVE, revision=1)
    agent.run("open", folder / "tasks.md", "--no-open")
    for own in (folder / "tasks.md", hidden):
        assert agent.run("check", own, exits=1)["status"] == "unapproved"


@pytest.mark.parametrize("first", ["document", "folder"])
def test_a_request_for_changes_voids_the_approval_of_a_review_that_shares_its_documents(agent, first):
    folder = write_folder(agent)
    approved, rejected = (folder / "tasks.md", folder)[:: 1 if first == "document" else -1]
    Reviewer(agent.run("open", approved, "--no-open")["url"]).send(APPROVE, revision=1)
    opened = agent.run("open", rejected, "--no-open")
    assert f"shares documents with this one: {approved}." in opened["warning"]
    assert f"feedback on {approved}" in opened["warning"]
    Reviewer(opened["url"]).send(REQUEST_CHANGES)
    assert agent.run("check", approved, exits=1)["status"] == "unapproved"


def test_open_names_feedback_whose_plan_was_split_into_the_folder(agent):
    plan, person = agent.open()
    person.send(chat("Split it"))
    plan.unlink()
    assert f"feedback on {plan}" in agent.run("open", write_folder(agent), "--no-open")["warning"]


def test_a_comment_on_a_documents_name_is_answered_by_an_edit_and_not_by_a_rename(agent):
    folder, person = open_folder(agent)
    person.send({"kind": "annotation", "text": "Rewrite this", "anchor": {"span": [1, 0, 1, 99]}})
    renamed = (folder / "requirements.md").rename(folder / "spec.md")
    assert [(each["anchor"]["file"], each["outcome"]) for each in agent.run("threads", folder)["threads"]] == [
        (str(renamed), "nothing")
    ]
    renamed.write_text(SPEC["requirements.md"].replace("minute", "second"))
    assert agent.run("threads", folder)["threads"][0]["outcome"] == "changed"


def test_other_commands_on_a_document_point_to_its_folder(agent):
    folder, _ = open_folder(agent)
    waited = agent.run("await", folder / "tasks.md")
    assert (waited["status"], f"await {folder}`" in waited["next_step"]) == ("missing", True)
    assert f"a document of {folder}." in agent.refused("end", folder / "tasks.md")["error"]


def test_a_save_deep_in_the_folder_reaches_the_page(agent):
    folder, person = open_folder(agent)
    page(person)
    agent.write("type: object\n", "specs/export/contracts/new/order.yaml")
    until(lambda: page(person)["plan"]["documents"][-1]["path"] == "contracts/new/order.yaml")
    assert agent.run("threads", folder)["revision"] == 2


def test_export_the_inbox_and_the_hooks_know_the_folder(agent):
    folder, person = open_folder(agent)
    person.send(comment_in("design.md", "Why?", 9), chat("Hello"))
    record = json.loads(agent.output("export", folder, "--format", "json"))
    assert {file["path"]: file["text"] for file in record["files"]} == SPEC
    markdown = agent.output("export", folder)
    assert "### 1. design.md, Limits, lines 9-9" in markdown
    assert all(text.strip() in markdown for text in SPEC.values())
    assert "\0" not in markdown + record["plan"]
    assert [(entry["title"], entry["pending"]) for entry in inbox(agent)] == [("export", 2)]
    blocked = agent.run("hook", "stop", stdin=json.dumps({"cwd": str(folder)}))
    assert f"await {folder} " in blocked["reason"]
    assert "design.md: One export" in blocked["reason"]
