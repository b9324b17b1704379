"""The oracles behind the figures for references: which names are planted, and which commits are a plan's work."""

import subprocess

from contrib.references.history import MOST_SECONDS, Commit, work_of
from contrib.references.planting import plant, true_claims

PLAN = """\
Change `Cart` in `shop/Cart.py`, and leave `Till` alone. See notes.txt and `shop/gone.py`.

```
cat shop/tax.py shop/Cart.py
```
"""


def history(*entries):
    """Return a line of commits, an hour apart, from pairs of a subject and the paths that it adds."""
    return {
        str(number): Commit(str(number), [str(number - 1)], number * 3600, subject, dict.fromkeys(paths.split(), "A"))
        for number, (subject, paths) in enumerate(entries)
    }


def subjects_of_work(commits, path):
    return [commit.subject for commit in work_of(commits, commits["0"], path, "# Export invoices\n")]


def test_only_names_that_exist_and_stand_in_prose_are_planted(tmp_path):
    (tmp_path / "shop").mkdir()
    for path in ("shop/Cart.py", "shop/tax.py", "notes.txt"):
        (tmp_path / path).write_text("class Cart: ...\n")
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    subprocess.run(["git", "add", "."], cwd=tmp_path, check=True)

    paths, symbols = true_claims(PLAN, tmp_path)

    assert [(claim.kind, claim.name) for claim in paths] == [("path", "Cart.py"), ("bare name", "notes.txt")]
    assert plant(PLAN, paths, "1")[0] == PLAN.replace("Cart.py", "CartImpl.py").replace("notes", "notes_store")
    assert plant(PLAN, symbols, "1")[0] == PLAN.replace("`Cart`", "`CartImpl`")


def test_the_work_ends_at_the_next_plan_or_after_three_days():
    commits = history(
        ("Plan", "docs/plans/a.md"),
        ("Export the invoices", "export.py"),
        ("Tidy", "tidy.py"),
        ("Plan more", "docs/plans/b.md"),
        ("More", "more.py"),
    )
    assert subjects_of_work(commits, "docs/plans/a.md") == ["Plan", "Export the invoices", "Tidy"]
    commits["2"].time += MOST_SECONDS
    assert subjects_of_work(commits, "docs/plans/a.md") == ["Plan", "Export the invoices"]


def test_a_plan_that_no_commit_speaks_of_has_no_work():
    commits = history(("Plan", "docs/plans/a.md"), ("Mend the login", "login.py"))
    assert subjects_of_work(commits, "docs/plans/a.md") == []


def test_a_numbered_plan_has_the_commits_with_its_number():
    first, second = (f".planning/phases/01-export/01-0{number}-PLAN.md" for number in (1, 2))
    commits = history(("Plan", f"{first} {second}"), ("feat(01-01): a", "a.py"), ("feat(01-02): b", "b.py"))
    assert subjects_of_work(commits, second) == ["feat(01-02): b"]
