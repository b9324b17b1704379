"""What the person allows lasts as long as they said, and no longer. tests/engines has what is held until then."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import until
from tests.support.other_host import other_host


@pytest.fixture
def host():
    with other_host() as host:
        yield host


@pytest.mark.parametrize("name", ["md", "html"])
def test_a_host_is_allowed_for_one_plan_or_remembered_for_all_and_can_be_forgotten(agent, review, host, name):
    def plan_with(picture):
        return review(f'<p>Plan</p>\n\n<img src="{host.origin}/{picture}.svg">\n', name=f"{picture}.{name}")[1]

    plan_with("first").button("Load").click()
    until(lambda: "/first.svg" in host.paths)
    second = plan_with("second")
    expect(second.page.locator("#held-hosts")).to_contain_text(host.origin)
    assert "/second.svg" not in host.paths
    second.button("Always load").click()
    until(lambda: "/second.svg" in host.paths)

    third = plan_with("third")
    expect(third.frame.locator("img")).to_have_js_property("naturalWidth", 40)
    expect(third.page.locator("#held-hosts")).to_be_hidden()
    third.button("Settings").click()
    third.button(f"Forget {host.origin}").click()
    for canvas in (second, third):
        expect(canvas.frame.locator(".picture-note")).to_contain_text("Not loaded until you allow")
    expect(third.page.locator("#held-hosts")).to_contain_text(host.origin)


def test_another_plan_at_the_same_path_is_asked_about_again(agent, review, host):
    plan, canvas = review(f"# One\n\n![]({host.origin}/one.svg)\n")
    canvas.button("Load").click()
    until(lambda: host.paths)
    agent.run("end", plan)
    expect(canvas.frame.locator(".picture-note")).to_contain_text("one.svg")
    plan.write_text(f"# Another\n\n![]({host.origin}/another.svg)\n")
    expect(canvas.frame.locator(".picture-note")).to_contain_text("another.svg")
    agent.run("open", plan, "--reopen")
    expect(canvas.page.locator("#held-hosts")).to_contain_text(host.origin)
    assert "/another.svg" not in host.paths


def test_a_link_in_an_html_plan_opens_only_from_the_page_around_it(browser, review, host):
    _, canvas = review(f'<a href="{host.origin}/docs">The docs</a>', name="plan.html")
    canvas.text("The docs").click()
    expect(canvas.banners).to_contain_text(f"{host.origin}/docs")
    assert host.paths == []
    with browser.context.expect_page() as opened:
        canvas.button("Open the link").click()
    expect(opened.value.locator("p")).to_have_text("Elsewhere")


def test_a_font_service_and_a_page_embedded_in_the_plan_are_named_at_once(agent, review, host):
    agent.write(f'<script src="{host.origin}/a.js"></script>', "mockup.html")
    fonts = '<link rel="stylesheet" href="https://fonts.googleapis.com/css2?family=Inter">'
    _, canvas = review(f'{fonts}<iframe src="mockup.html"></iframe>', name="plan.html")
    for name in ("fonts.googleapis.com", "fonts.gstatic.com", host.origin):
        expect(canvas.page.locator("#held-hosts")).to_contain_text(name)


@pytest.mark.parametrize(
    "origin", ["*", "https://*.a.test", "https://a.test; script-src *", 'https://a.test" "*', "data:"]
)
def test_only_an_origin_can_be_allowed(agent, origin):
    _, person = agent.open()
    body = json.dumps({"allow": [origin]})
    assert person.request(f"{person.api}/hosts", body, Authorization=f"Bearer {person.token}").status == 400
    assert person.request(f"{person.api}/hosts", json.dumps({"allow": ["https://a.test"]})).status == 401
