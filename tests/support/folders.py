"""Plans that are folders, and repositories around them."""

import subprocess

from plancanvas.plan.file import plan_text
from plancanvas.plan.folder import reading_place
from plancanvas.review.folder_text import join_documents
from plancanvas.review.source import Source
from tests.support.reviewer import Reviewer

SPEC = {
    "requirements.md": "# Requirements\n\n1. A customer can export their orders.\n"
    "2. An export takes under a minute.\n\nNext: the [design](design.md#limits) and the [tasks](./tasks.md).\n",
    "design.md": "# Design\n\n## Flow\n\nRows are streamed from a cursor, a thousand at a time.\n\n"
    "## Limits\n\nOne export for each customer runs at any moment.\n\n"
    "The reply is in [the contract](contracts/api.yaml).\n",
    "tasks.md": "# Tasks\n\n- [ ] Write the exporter\n- [ ] Call it from the route\n",
    "contracts/api.yaml": "paths:\n  /orders/export:\n    get: {summary: Export}\n",
}
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="40" height="20"/></svg>'


def git(folder, *words):
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
    return subprocess.run(["git", *settings, *words], cwd=folder, check=True, capture_output=True, text=True).stdout


def write_folder(agent, documents=SPEC, name="specs/export"):
    for path, text in documents.items():
        agent.write(text, f"{name}/{path}")
    return agent.folder / name


def open_folder(agent, *documents, **name):
    folder = write_folder(agent, *documents, **name)
    return folder, Reviewer(agent.run("open", folder, "--no-open")["url"])


def comment_in(file, text, start, end=None):
    return {
        "kind": "annotation",
        "text": text,
        "anchor": {"file": file, "lines": {"start": start, "end": end or start}},
    }


def joined(documents):
    encoded = {path: text if isinstance(text, bytes) else text.encode() for path, text in documents.items()}
    return join_documents({path: encoded[path] for path in sorted(encoded, key=reading_place)})


def folder_source(documents):
    return Source(plan_text(joined(documents)), "folder")
