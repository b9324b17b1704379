"""The audit holds the work to the approved sections, from the first approval on."""

from tests.support.folders import git
from tests.support.reviewer import APPROVE
from tests.support.work import ACCEPT, decide, edit, open_in_repository, part


def audited(agent, plan):
    audit = agent.run("audit", plan)
    planned = {each["path"]: each.get("despite") for each in audit["planned"]}
    return audit["status"], planned, *([each["path"] for each in audit[name]] for name in ("unplanned", "untouched"))


def test_files_of_unapproved_sections_are_not_due_and_may_not_change(agent):
    plan, person = open_in_repository(agent)
    decide(agent, plan, person, part("Phase 0"))
    assert audited(agent, plan) == ("differs", {}, [], ["src/queue.py"])
    agent.write("queue = 1\n", "src/queue.py")
    assert audited(agent, plan) == ("as-planned", {"src/queue.py": None}, [], [])

    agent.write("billing = 2\n", "src/billing.py")
    (agent.folder / "src/cron.py").unlink()
    early = {"src/queue.py": None, "src/billing.py": "unapproved", "src/cron.py": "unapproved"}
    assert audited(agent, plan) == ("differs", early, [], [])
    assert "section that is not approved" in agent.output("audit", plan, "--format", "md", "--strict", exits=1)
    decide(agent, plan, person, APPROVE)
    assert audited(agent, plan) == ("as-planned", dict.fromkeys(early), [], [])


def test_accepting_an_amendment_keeps_stray_and_finished_files(agent):
    plan, person = open_in_repository(agent)
    decide(agent, plan, person, APPROVE)
    agent.write("queue = 1\n", "src/queue.py")
    agent.write("mail = 2\n", "src/mail.py")
    git(agent.folder, "add", "src")
    git(agent.folder, "commit", "-m", "Work")
    agent.write("billing = 2\n", "src/billing.py")
    agent.write("stray = 1\n", "src/stray.py")
    before = audited(agent, plan)
    finished = {"src/queue.py": None, "src/billing.py": None}
    assert before == ("differs", finished, ["src/mail.py", "src/stray.py"], ["src/cron.py"])

    edit(plan, "every customer", "ten customers")
    agent.run("open", plan, "--no-open", "--reason", "Too risky.")
    assert decide(agent, plan, person, ACCEPT)["items"][0]["amends"] == ["Phase 1"]
    assert audited(agent, plan) == before
