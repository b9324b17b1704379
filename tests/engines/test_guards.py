"""Each engine keeps a plan inside its frame."""

import json

from tests.support import until

# Tries the shell's page, its storage, the daemon, and forged messages on the layer's own channel.
PRYING = """<p>Nothing to see</p><script type="module">
// The layer's port shows itself when the layer first speaks.
const { postMessage: post } = MessagePort.prototype;
const tell = await new Promise((resolve) => {
  MessagePort.prototype.postMessage = function (...given) { resolve(post.bind(this)); post.apply(this, given); };
});
const reads = {
  address: () => parent.location.href,
  page: () => parent.document.title,
  storage: () => parent.localStorage.length,
};
const refused = Object.keys(reads).filter((name) => { try { reads[name](); } catch { return true; } });
const seen = [document.referrer, location.href, name, [...location.ancestorOrigins ?? []], { ...localStorage }];
const [, , key, secret] = location.pathname.split("/");
const body = JSON.stringify({ revision: 2, items: [{ kind: "verdict", verdict: "approve" }] });
for (const mode of ["cors", "no-cors"]) {
  const headers = { Authorization: `Bearer ${secret}` };
  await fetch(`/api/session/${key}/feedback`, { method: "POST", mode, body, headers }).catch(() => {});
}
const anchor = { selector: "p", tag: "p", snippet: "Last forgery", span: [1, 0, 1, 3] };
parent.postMessage({ type: "verdict", verdict: "approve" }, "*");
for (const name of ["approve", "verdicts"]) tell({ type: "command", name });
tell({ type: "broken-diagram", revision: 2, anchor, error: "Sent by the plan" });
document.body.append(Object.assign(document.createElement("output"), {
  textContent: JSON.stringify({ origin, refused, seen }),
}));
tell({ type: "picked", revision: 2, anchor, box: null });
</script>"""

# As if the renderer had let these through. Each reports that it ran, or the policy that it was stopped.
SMUGGLE = """
window.outcomes = [];
addEventListener("securitypolicyviolation", (event) => outcomes.push(event.effectiveDirective));
const markup = `<script>outcomes.push("ran")</script><script src="beside.js"></script>
  <img src="data:," onerror="outcomes.push('ran')">`;
document.body.append(document.createRange().createContextualFragment(markup));
"""


def test_an_html_plans_script_reaches_no_secret_and_gives_no_verdict(agent, tab, review):
    plan, person = review("<p>Harmless</p>", name="plan.html")
    tab.box("Message").send_keys("Private draft")
    tab.run("verdicts.addEventListener('focusin', () => { document.body.dataset.reached = 'verdicts' })")
    plan.write_text(PRYING)
    tab.until_says("#comment-box", "Last forgery")

    found = json.loads(tab.until_in_frame("output")[0])
    assert (found["origin"], found["refused"]) == ("null", ["address", "page", "storage"])
    assert person.token not in str(found["seen"])
    assert "Private draft" not in str(found["seen"])
    assert tab.run("return document.body.dataset.reached") is None
    tab.press("Send")
    assert [item["text"] for item in agent.items(plan)] == ["Private draft"]
    agent.output("check", plan, exits=1)


def test_a_markdown_plan_has_no_origin_and_runs_no_script_of_its_own(agent, tab, review):
    agent.write("outcomes.push('ran')", "beside.js")
    review("# Plan\n\n<script>document.body.id = 'ran'</script>\n")
    assert tab.run_in_frame("return [window.origin, document.body.id]") == ["null", ""]
    tab.run_in_frame(SMUGGLE)
    until(lambda: tab.run_in_frame("return window.outcomes.length") >= 3)
    assert sorted(tab.run_in_frame("return window.outcomes")) == ["script-src-attr", *["script-src-elem"] * 2]


def test_a_plan_that_is_opened_by_itself_stands_in_a_frame_with_no_origin(tab, review):
    review("<p>Harmless</p>", name="plan.html")
    tab.driver.get(tab.run("return document.querySelector('iframe').src"))
    assert tab.until_in_frame("body > p") == ["Harmless"]
    assert tab.run_in_frame("return window.origin") == "null"


def test_the_plan_is_shown_under_another_loopback_name(agent, tab):
    _, person = agent.open()
    tab.visit(person.url.replace("127.0.0.1", "localhost"))
    assert tab.until_in_frame("h1") == ["Plan"]
