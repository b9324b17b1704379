"""The one writer: every change to a review is decided here, with no I/O. A refusal is a `Failure`."""

from typing import assert_never

from plancanvas.review import agent_rules, delivery_rules, events, person_rules, reading_rules
from plancanvas.review.change import Change, Situation


def decide(situation: Situation, event: events.Event) -> Change:
    change, review = Change(situation), situation.review
    match event:
        case events.Sent():
            person_rules.send(change, event)
        case events.Resolved():
            person_rules.resolve(change, event)
        case events.Shown(revision):
            change.review = review._replace(seen_revision=review.seen_revision or revision)
        case events.DocumentShown(path):
            change.review = review._replace(opened=review.opened | {path})
        case events.Viewed():
            reading_rules.view(change, event)
        case events.MarkedRead():
            reading_rules.mark_read(change, event)
        case events.Rebased():
            reading_rules.rebase(change, event)

        case events.Opened():
            agent_rules.open_review(change, event)
        case events.Replied(responses):
            agent_rules.reply(change, responses)
        case events.Asked():
            agent_rules.ask(change, event)
        case events.Applying():
            agent_rules.note_applying(change, event)
        case events.Informed(revision):
            change.review = review._replace(known_revision=max(review.known_revision, revision))
        case events.Signalled(agent, is_working):
            change.review = review._replace(agent=agent, agent_has_turn=is_working)
        case events.Reminded():
            change.review = review._replace(reminded_at=review.tally.newest)
        case events.Ended():
            agent_rules.end(change)
        case events.Forgotten(force):
            agent_rules.forget(change, force)

        case events.Waited():
            delivery_rules.wait(change, event)
        case events.Offered():
            delivery_rules.offer(change)
        case events.Acknowledged(numbers):
            delivery_rules.acknowledge(change, numbers)

        case events.Saved(snapshot, is_awaited):
            if snapshot.sha256 != review.sha256:
                change.snapshot = snapshot
                change.review = change.review._replace(revision=review.revision + 1, updated_at=situation.now)
            if is_awaited:
                change.review = change.review._replace(awaited_revision=change.review.revision)
        case events.Loaded():
            reading_rules.load(change, event)
        case events.Titled(title):
            change.review = review._replace(title=title)
        case events.Moved(file, project, project_identity, generation):
            change.review = review.moved_to(file, project)._replace(project_identity=project_identity)
            if generation:
                agent_rules.return_to_review(change, generation)
        case events.Located(project_identity, link):
            change.review = review._replace(project_identity=project_identity, link=link or review.link)
        case events.Imported(entries, phase):
            change.review = review._replace(phase=phase or review.phase)
            for content, state, at in entries:
                change.add(content, state, at=at)
        case _:
            assert_never(event)
    return change
