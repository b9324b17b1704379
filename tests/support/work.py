"""A plan in two phases, and the steps of the work on it."""

from tests.support.folders import git
from tests.support.reviewer import APPROVE

PLAN = """\
# Billing

## Phase 0

- [ ] Add the queue table

- Create: `src/queue.py`

## Phase 1

- [ ] Switch every customer

- Modify: `src/billing.py`
- Delete: `src/cron.py`

## Rollback

Turn the flag off.
"""
ACCEPT = APPROVE | {"keepsScope": True}
DECLINE = {"kind": "chat", "declinesAmendment": True}


def part(*sections, **more):
    return {"kind": "verdict", "verdict": "approve-part", "sections": sections, **more}


def send(agent, plan, person, *items, **fields):
    person.send(*items, revision=agent.run("threads", plan)["revision"], **fields)


def decide(agent, plan, person, *items, **fields):
    """The person sends this on the plan as it is, and the agent receives it."""
    send(agent, plan, person, *items, **fields)
    return agent.run("await", plan)


def edit(plan, old, new):
    assert old in plan.read_text()
    plan.write_text(plan.read_text().replace(old, new))


def open_in_repository(agent):
    git(agent.folder, "init")
    for name in ("billing", "cron", "mail"):
        agent.write(f"{name} = 1\n", f"src/{name}.py")
    git(agent.folder, "add", "src")
    git(agent.folder, "commit", "-m", "Start")
    return agent.open(PLAN)
