"""The person changes the plan on the page, and writing never surprises."""

import random

import pytest
from playwright.sync_api import expect

from tests.support import until
from tests.support.agent import result_of

PLAN = """# Plan

Keep backups for **thirty days** in cold storage.

## Tasks

1. [ ] Copy the table.
   - Slowly.
2. [ ] Drop the old table.
3. [ ] Tell support.

## Owners

| Step | Owner |
|---|---|
| Move | data |
| Clean | ops |

```sh
make build
```
"""
COPY, DROP, TELL = "Copy the table.\n   - Slowly.", "Drop the old table.", "Tell support."
TASKS, OWNERS = PLAN[PLAN.index("## Tasks") : PLAN.index("## Owners")], PLAN[PLAN.index("## Owners") :]
PASTE_IMAGE = """async (box) => {
  const picture = new OffscreenCanvas(2, 2);
  picture.getContext("2d");
  await navigator.clipboard.write([new ClipboardItem({"image/png": await picture.convertToBlob()})]);
}"""


def source_box(canvas):
    return canvas.page.get_by_role("textbox", name="Source of the block")


def tracked(canvas, tag):
    return canvas.frame.locator(f"{tag}.own")


@pytest.mark.parametrize(("button", "typed"), [("Strike", ""), ("Delete", ""), ("Suggest a replacement", "new")])
def test_control_and_enter_add_an_edit_without_sending_it(agent, review, button, typed):
    plan, canvas = review(PLAN)
    if button == "Strike":
        canvas.text(DROP).click()
    else:
        canvas.select("Drop")
    canvas.button(button).click()
    canvas.page.keyboard.type(typed)
    canvas.page.keyboard.press("Control+Enter")
    expect(canvas.comment_box).to_be_hidden()
    expect(canvas.queue).to_contain_text("Drop")
    expect(canvas.button("Approve with edits")).to_be_enabled()
    assert agent.run("history", plan)["items"] == []


@pytest.mark.parametrize(
    ("on", "buttons", "typed", "old", "new"),
    [
        (DROP, ["Strike"], "", f"{DROP}\n3. [ ] ", ""),
        ("Tasks", ["Strike"], "", TASKS, ""),
        (DROP, ["Tick"], "", "2. [ ]", "2. [x]"),
        (TELL, ["Add below"], "Rest.", f"{TELL}\n", f"{TELL}\n4. [ ] Rest.\n"),
        ("ops", ["Add below"], "Rest | all |", "ops |\n", "ops |\n| Rest | all |\n"),
        ("ops", ["Add below"], "r4", "ops |\n", "ops |\n| r4 | |\n"),
        (TELL, ["Move up"] * 2, "", f"{COPY}\n2. [ ] {DROP}\n3. [ ] {TELL}", f"{TELL}\n2. [ ] {COPY}\n3. [ ] {DROP}"),
        ("Tasks", ["Move down"], "", TASKS + OWNERS, f"{OWNERS}\n{TASKS[:-1]}"),
        ("data", ["Edit"], " team", "data", "data team"),
        ("build", ["Edit"], "\n\nThen test.", "build\n```", "build\n```\n\nThen test."),
    ],
)
def test_each_edit_shows_in_place_and_is_approved_as_shown(agent, review, on, buttons, typed, old, new):
    plan, canvas = review(PLAN)
    canvas.text(on).click()
    for name in buttons:
        canvas.button(name).click()
    if typed:
        source_box(canvas).press("Control+End")
        canvas.page.keyboard.type(typed)
    canvas.button("Add edit").click()
    canvas.page.reload()
    expect(canvas.frame.locator(".own").first).to_be_visible()
    canvas.button("Approve with edits").click()
    assert agent.items(plan)[-1]["edits"] == ["fb-1"]
    expect(canvas.banners).to_contain_text("has yet to put that into the plan")
    agent.run("apply", plan)
    assert (plan.read_text(), agent.run("check", plan)["status"]) == (PLAN.replace(old, new), "approved")
    expect(canvas.banners).not_to_contain_text("has yet")


STEPS = """# Edits

By hand it takes a while:
- install the tools
- write the settings

This command does it in one step.

## Steps

1. Keep logs for 30 days.
2. Retry the job.
3. Warm the cache.
4. Switch over.

## Done when

All traffic is on the new host.
"""


def press(canvas, on, *buttons):
    canvas.text(on).first.click()
    for name in buttons:
        canvas.button(name).click()


@pytest.mark.parametrize("is_queued", [False, True])
@pytest.mark.parametrize(
    ("on", "buttons", "typed", "then"),
    [
        ("Done when", ["Add below"], "Risks", "All traffic is on the new host."),
        ("Switch over.", ["Move up"] * 3, "", "Retry the job."),
        ("Steps", ["Move down"], "", "Retry the job."),
    ],
)
def test_a_click_after_an_addition_or_a_move_starts_a_new_comment(agent, review, on, buttons, typed, then, is_queued):
    plan, canvas = review(STEPS)
    press(canvas, on, *buttons)
    canvas.page.keyboard.type(typed)
    if is_queued:
        canvas.button("Add edit").click()
    expect(canvas.frame.locator(".own").first).to_be_visible()
    canvas.frame.locator("[data-l]:not(.ghost, .ghost *)", has_text=then).last.click()
    expect(canvas.page.locator("#comment-box q")).to_have_text(then)
    expect(canvas.comment_box).to_be_focused()
    canvas.page.keyboard.type("Why?\n")
    canvas.button("Send").click()
    edit, comment = agent.items(plan)
    assert "Why?" not in edit["suggestion"]["new"]
    assert (comment["text"], comment["anchor"]["snippet"], "suggestion" in comment) == ("Why?", then, False)


def test_words_an_addition_moves_and_a_strike_are_made_together(agent, browser, review):
    browser.tolerate()
    plan, canvas = review(STEPS)
    canvas.select("30")
    canvas.button("Suggest a replacement").click()
    canvas.page.keyboard.type("60\n")
    for on, button, typed in [
        ("Warm the cache.", "Add below", "Check it."),
        ("Switch over.", "Strike", ""),
        ("Retry the job.", "Move up", ""),
        ("This command", "Move up", ""),
    ]:
        press(canvas, on, button)
        canvas.page.keyboard.type(typed)
        canvas.button("Add edit").click()
    canvas.button("Send").click()
    assert len(agent.items(plan)) == 5
    agent.run("stop")
    assert agent.run("apply", plan)["conflicts"] == []
    assert "a while:\n\nThis command does it in one step.\n\n- install" in plan.read_text()
    assert "1. Retry the job.\n2. Keep logs for 60 days.\n3. Warm the cache.\n4. Check it.\n\n" in plan.read_text()


def test_an_edit_can_still_be_made_after_another_has_renumbered_its_list(agent, review):
    plan, canvas = review(STEPS)
    for on, button in [("Keep logs", "Strike"), ("Switch over.", "Move up")]:
        press(canvas, on, button, "Add edit")
    canvas.button("Send").click()
    for item in agent.items(plan):
        assert agent.run("apply", plan, item["id"])["applied"] == [item["id"]]
    assert "\n\n1. Retry the job.\n2. Switch over.\n3. Warm the cache.\n\n" in plan.read_text()


@pytest.mark.parametrize(
    ("button", "new"), [("Strike", ""), ("Tick", f"2. [x] {DROP}"), ("Move down", DROP), ("Delete", "")]
)
def test_an_edit_arrives_with_the_reason_written_under_comment(agent, review, button, new):
    plan, canvas = review(PLAN)
    if button == "Delete":
        canvas.select("old")
    else:
        canvas.text(DROP).click()
    canvas.button(button).click()
    canvas.button("Comment").click()
    canvas.page.keyboard.type("Done last week.\n")
    canvas.button("Send").click()
    (item,) = agent.items(plan)
    assert item["suggestion"]["new"].endswith(new)
    assert item["text"].endswith("\n\nDone last week.")


@pytest.mark.parametrize("in_one_box", [False, True])
def test_a_ticked_task_is_reworded_and_moved(agent, review, in_one_box):
    plan, canvas = review("- [ ] Keep logs for 30 days\n- [ ] Retry\n")
    press(canvas, "Keep logs", "Tick")
    if not in_one_box:
        canvas.button("Add edit").click()
        press(canvas, "Keep logs")
    canvas.button("Move down").click()
    canvas.button("Add edit").click()
    canvas.select("30")
    canvas.button("Suggest a replacement").click()
    canvas.page.keyboard.type("60\n")
    canvas.button("Approve with edits").click()
    agent.items(plan)
    agent.run("apply", plan)
    assert plan.read_text() == "- [ ] Retry\n- [x] Keep logs for 60 days\n"


def test_a_second_press_takes_a_queued_tick_back(review):
    _, canvas = review(PLAN)
    press(canvas, DROP, "Tick", "Add edit")
    press(canvas, DROP)
    expect(canvas.button("Tick")).to_have_attribute("aria-pressed", "true")
    canvas.button("Tick").click()
    expect(canvas.button("Approve plan")).to_be_visible()


def test_a_second_press_takes_a_strike_back(review):
    _, canvas = review(PLAN)
    press(canvas, DROP, "Strike")
    expect(canvas.button("Approve with edits")).to_be_visible()
    canvas.button("Strike").click()
    expect(canvas.button("Approve plan")).to_be_visible()


def test_a_move_that_would_join_two_blocks_says_so_and_goes_as_a_wish(agent, review):
    plan, canvas = review("- Build\n\nThen run:\n\n    make\n")
    press(canvas, "Then run:", "Move up")
    expect(canvas.page.locator("#comment-box")).to_contain_text("cannot go there")
    canvas.button("Send").click()
    (item,) = agent.items(plan)
    assert (item["text"], "suggestion" in item) == ("Move this above line 1.", False)


def test_a_move_that_the_released_page_left_in_the_browser_is_made(agent, review):
    plan, canvas = review(STEPS)
    # A draft leaves the browser's storage as soon as the daemon has it.
    canvas.page.route("**/drafts", lambda route: route.fulfill(json={}))
    press(canvas, "Switch over.", "Move up", "Add edit")
    old, text = "3. Warm the cache.\n4. Switch over.", "3. Switch over.\n4. Warm the cache."
    canvas.page.evaluate(
        """(block) => {
            const key = Object.keys(localStorage).find((each) => /^plancanvas:\\w+:comments:/.test(each));
            const [comment, uid] = [JSON.parse(localStorage[key]), crypto.randomUUID()];
            localStorage[key.replace(comment.uid, uid)] = JSON.stringify({...comment, uid, at: comment.at + 1, block});
        }""",
        {"span": [13, 0, 14, 15], "old": old, "text": text, "made": text, "movedBy": -1},
    )
    canvas.page.reload()
    canvas.button("Remove comment 1").click()
    canvas.button("Approve with edits").click()
    agent.items(plan)
    agent.run("apply", plan)
    assert plan.read_text() == STEPS.replace(old, text)


def test_an_edit_is_carried_across_saves_and_holds_up_approval_once_its_text_has_changed(review):
    plan, canvas = review(PLAN)
    canvas.select("for", "thirty")
    canvas.button("Suggest a replacement").click()
    canvas.page.keyboard.type("for ninety\n")
    plan.write_text(f"Above.\n\n{PLAN}")
    canvas.showing(2)
    expect(canvas.frame.locator("strong")).to_have_text("thirtyninety days")
    expect(tracked(canvas, "del")).to_have_text("thirty")
    plan.write_text(PLAN.replace("thirty", "sixty"))
    expect(canvas.queue).to_contain_text("has changed since you edited it")
    expect(canvas.button("Approve with edits")).to_be_disabled()
    expect(tracked(canvas, "ins")).to_have_count(0)
    canvas.button("Edit comment 1").click()
    canvas.button("Edit the new text").click()
    expect(canvas.comment_box).to_have_value("I had also typed this in its place: for ninety")
    source_box(canvas).fill("Keep nothing.")
    expect(canvas.button("Approve with edits")).to_be_enabled()


def test_edits_that_no_agent_has_yet_are_approved_too_and_count_as_applied(agent, review):
    plan, canvas = review(PLAN)
    for old, new in (("Keep", "Hold"), ("cold", "warm")):
        canvas.select(old)
        canvas.button("Suggest a replacement").click()
        canvas.page.keyboard.type(f"{new}\n")
        expect(canvas.text(new)).to_be_visible()
    canvas.button("Send").click()
    expect(canvas.thread(2)).to_contain_text("Queued")
    canvas.button("Approve with edits").click()
    expect(canvas.banners).to_contain_text("with 2 edits")
    agent.items(plan)
    agent.run("apply", plan)
    assert [thread["outcome"] for thread in agent.run("threads", plan)["threads"]] == ["applied"] * 2
    assert "Hold backups for **thirty days** in warm" in plan.read_text()
    agent.run("check", plan)


def test_on_a_translated_page_the_source_is_edited(agent, review):
    plan, canvas = review(PLAN)
    canvas.text("in cold storage").evaluate("run => run.innerHTML = '<font>im kalten Speicher aufbewahren</font>'")
    canvas.select("kalten")
    expect(canvas.button("Suggest a replacement")).to_be_hidden()
    canvas.button("Edit").click()
    source_box(canvas).fill("Keep nothing.")
    canvas.button("Send").click()
    assert agent.items(plan)[0]["suggestion"] == {"old": PLAN.split("\n")[2], "new": "Keep nothing."}


def test_where_no_edit_changes_just_those_words_the_source_is_offered(review):
    _, canvas = review("Run `make all` now.\n")
    canvas.select("make")
    canvas.button("Suggest a replacement").click()
    canvas.page.keyboard.type("a`b")
    expect(canvas.page.locator("#comment-box")).to_contain_text("Choose Edit")


def test_one_click_sends_what_was_changed_in_an_editor(agent, review):
    plan, canvas = review(PLAN)
    waiting = agent.listen(plan)
    plan.write_text(PLAN.replace("cold", "warm"))
    canvas.button("Send as my edits").click()
    assert "+Keep backups for **thirty days** in warm" in waiting.communicate()[0]
    plan.write_text(PLAN.replace("cold", "hot"))
    canvas.showing(3)
    expect(canvas.button("Send as my edits")).to_be_hidden()


def test_a_save_between_open_and_the_first_wait_is_not_offered_as_the_persons(review):
    plan, canvas = review(PLAN)
    plan.write_text(PLAN.replace("cold", "warm"))
    canvas.showing(2)
    expect(canvas.button("Send as my edits")).to_be_hidden()


def test_after_mark_read_the_offer_stays_and_any_message_tells_the_agent_of_the_save(agent, review):
    plan, canvas = review(PLAN)
    waiting = agent.listen(plan)
    plan.write_text(PLAN.replace("cold", "warm"))
    expect(canvas.changes).to_have_text("1 change")
    canvas.mark_read()
    expect(canvas.button("Send as my edits")).to_be_visible()
    canvas.say("Add a rollback")
    assert result_of(waiting)["savedMeanwhile"]


def test_a_box_that_is_unticked_after_an_approval_must_be_applied_and_can_be_ticked_again(agent, review):
    plan, canvas = review(done := "# Plan\n\n- [x] Back up\n")
    canvas.approve()
    canvas.text("Back up").click()
    canvas.button("Untick").click()
    canvas.button("Add edit").click()
    expect(canvas.frame.locator("input.own")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    canvas.button("Approve with edits").click()
    expect(canvas.banners).to_contain_text("with 1 edit")
    assert agent.run("await", plan)["awaitsEdits"]
    assert agent.run("check", plan, exits=1)["awaitsEdits"]
    agent.run("apply", plan)
    plan.write_text(done)
    assert agent.run("check", plan)["status"] == "approved"


def test_the_words_of_a_link_can_be_selected(browser, review):
    _, canvas = review("See [the runbook](https://example.com/run) first.\n")
    canvas.select("runbook")
    assert (canvas.highlighted(), len(browser.context.pages)) == (["runbook"], 1)


def test_questions_stand_at_their_passage_and_are_answered_together(agent, review):
    plan, canvas = review(PLAN)
    agent.run("ask", plan, "How long?", "--option", "30", "--option", "90", "--recommend", "90", "--lines", "3")
    agent.run("ask", plan, "Who?", "--option", "Me")
    canvas.frame.get_by_role("button", name="The agent's question").click()
    expect(canvas.page.get_by_role("article").first).to_be_focused()
    canvas.page.get_by_role("radio", name="90 Recommended").check()
    canvas.button("Approve plan").click()
    expect(canvas.question).to_contain_text("You have not answered 1 question")
    canvas.button("Show the question").click()
    canvas.page.get_by_role("radio", name="Me", exact=True).check()
    canvas.button("Send").click()
    assert [item["choices"] for item in agent.items(plan)] == [["90"], ["Me"]]


def test_a_pasted_image_leaves_the_replacement_alone(browser, review):
    browser.options["permissions"] = ["clipboard-read", "clipboard-write"]
    _, canvas = review(PLAN)
    canvas.select("cold")
    canvas.button("Suggest a replacement").click()
    canvas.page.evaluate(PASTE_IMAGE)
    canvas.page.keyboard.press("Control+v")
    expect(canvas.page.get_by_role("img", name="Attached image 1")).to_be_visible()
    expect(canvas.page.get_by_role("textbox", name="Replacement")).to_have_value("cold")


def test_a_queued_comment_opens_at_a_click_and_neither_cancel_nor_remove_is_final(review):
    _, canvas = review(PLAN)
    for words in (DROP, TELL, "data"):
        canvas.comment_on(words, f"On {words}")
    canvas.text(DROP).click()
    expect(canvas.comment_box).to_have_value(f"On {DROP}")
    canvas.comment_box.fill("Changed")
    canvas.button("Cancel").click()
    expect(canvas.queue).to_contain_text(f"On {DROP}")
    canvas.button("Undo").click()
    expect(canvas.queue).to_contain_text("Changed")
    canvas.button("Remove comment 2").dblclick()
    expect(canvas.queue.get_by_role("listitem")).to_have_count(2)
    canvas.button("Remove comment 1").click()
    canvas.button("Undo").click()
    expect(canvas.queue.get_by_role("listitem")).to_have_count(3)


def test_keys_select_words_on_any_layout_and_forget_a_closed_selection(review):
    _, canvas = review(PLAN)
    keys, quote = canvas.page.keyboard, canvas.page.locator("#comment-box q")
    canvas.select("cold")
    keys.press("Escape")
    until(lambda: not canvas.body.evaluate("() => String(getSelection())"))
    for block in ("h1", "p"):
        canvas.body.dispatch_event("keydown", {"key": "о", "code": "KeyJ"})
        expect(canvas.frame.locator(block).first).to_be_focused()
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "c"):
        keys.press(key)
    expect(quote).to_have_text("backups for thirty")


def test_with_the_daemon_down_it_says_to_keep_the_tab_open(agent, browser, review):
    browser.tolerate()
    _, canvas = review(PLAN)
    agent.kill_daemon()
    canvas.say("Wait")
    expect(canvas.page.locator("#status")).to_contain_text("Keep this tab open")


class Walk:
    """A person who acts at random. Each thing typed is a word of its own, and is owed to the agent unless discarded."""

    def __init__(self, plan, canvas, chance):
        self.plan, self.canvas, self.chance = plan, canvas, chance
        self.box, self.owed, self.discarded, self.saves = canvas.page.locator("#comment-box"), [], [], 0

    def shown(self, locator):
        found = [each for each in locator.all() if each.is_visible() and each.is_enabled()]
        return self.chance.choice(found) if found else None

    def words_in(self, text):
        return [word for word in self.owed if word in text]

    def point(self):
        if not self.box.is_visible():
            self.canvas.page.keyboard.press("Escape")
            words = self.chance.choice(["Keep", "storage", "Slowly", "support", "Clean", "make"])
            self.canvas.select(words)

    def type(self):
        if field := self.shown(
            self.box.locator("textarea") if self.box.is_visible() else self.canvas.page.locator("textarea")
        ):
            self.owed.append(f"w{len(self.owed) + len(self.discarded)}x")
            field.press("Control+End")
            field.press_sequentially(f" {self.owed[-1]} ")

    def press(self, locator):
        if control := self.shown(locator):
            control.click()

    def switch(self):
        self.press(self.box.locator(".modes button"))

    def queue(self):
        self.press(self.box.locator("button.primary, .subject button"))

    def edit(self):
        self.press(self.canvas.queue.get_by_role("button", name="Edit"))

    def remove(self):
        if not self.box.is_visible() and (row := self.shown(self.canvas.queue.get_by_role("listitem"))):
            words = self.words_in(row.text_content())
            row.get_by_role("button", name="Remove").click()
            if self.chance.random() < 0.5:
                self.canvas.button("Undo").click()
                return
            self.canvas.notice.get_by_role("button", name="Dismiss").click()
            self.owed, self.discarded = [word for word in self.owed if word not in words], self.discarded + words

    def reload(self):
        self.canvas.page.reload()
        self.canvas.ready()

    def save(self):
        self.saves += 1
        self.plan.write_text(f"Save {self.saves}.\n\n{PLAN}")
        expect(self.canvas.text(f"Save {self.saves}.")).to_be_visible()

    def send(self):
        self.canvas.button("Send").click()
        expect(self.box).to_be_hidden()
        expect(self.canvas.timeline.get_by_text("Not sent yet")).to_have_count(0)


@pytest.mark.parametrize("seed", range(4))
def test_on_a_random_walk_all_that_was_typed_and_not_discarded_arrives_once(agent, review, seed):
    plan, canvas = review(PLAN)
    agent.run("ask", plan, "Why?")
    walk = Walk(plan, canvas, random.Random(seed))
    steps = {"point": 5, "type": 7, "switch": 4, "queue": 3, "edit": 2, "remove": 1, "reload": 1, "save": 1, "send": 1}
    for step in walk.chance.choices(list(steps), steps.values(), k=70):
        getattr(walk, step)()
    walk.send()
    # Drafts go only with the end.
    canvas.button("End review").click()
    until(lambda: agent.session(plan)["status"] == "ended")
    arrived = " ".join(item["text"] for item in agent.items(plan))
    assert len(walk.owed) > 5
    assert {word: arrived.count(word) for word in walk.owed + walk.discarded} == {
        word: int(word in walk.owed) for word in walk.owed + walk.discarded
    }
