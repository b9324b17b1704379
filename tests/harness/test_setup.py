"""`setup` in a scratch home, and the hooks that it installs, run as each harness runs them."""

import json
import re
import shutil
import tomllib
from pathlib import Path
from unittest.mock import ANY

import pytest

from plancanvas.harness.entries import our_commands
from tests.support import ROOT
from tests.support.agent import result_of
from tests.support.reviewer import chat

THEIRS = {"type": "command", "command": "notify-send 完了; plancanvas hook stop"}
NESTED = {"theme": "dark", "hooks": {"Stop": [{"hooks": [THEIRS]}]}}
FLAT = {"version": 1, "hooks": {"stop": [THEIRS]}}
BLOCK = {"decision": "block", "reason": ANY}
CONTEXT = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": ANY}}
BOTH_BLOCKS = BLOCK | {"hookSpecificOutput": {"hookEventName": "Stop", **BLOCK}}

# Its settings file and what is in it, its two events, its input, and the two outputs that it understands.
HARNESSES = {
    "claude": (".claude/settings.json", NESTED, "Stop", "SessionStart", {"session_id": "s"}, BLOCK, CONTEXT),
    "codex": (".codex/hooks.json", NESTED, "Stop", "SessionStart", {"session_id": "s", "turn_id": "t"}, BLOCK, CONTEXT),
    "cursor": (
        *(".cursor/hooks.json", FLAT, "stop", "sessionStart"),
        {"conversation_id": "c", "status": "completed", "loop_count": 0},
        *({"followup_message": ANY}, {"additional_context": ANY}),
    ),
    "gemini": (
        *(".gemini/settings.json", NESTED, "AfterAgent", "SessionStart"),
        *({"session_id": "s", "prompt_response": "Done"}, {"decision": "deny", "reason": ANY}, CONTEXT),
    ),
    "copilot": (
        *(".copilot/hooks/plancanvas.json", FLAT, "Stop", "SessionStart"),
        *({"session_id": "s"}, BOTH_BLOCKS, CONTEXT | {"additionalContext": ANY}),
    ),
}

OPENCODE = """
const { PlanCanvas } = await import(process.argv[1]);
const prompts = [], output = { system: [] };
const model = { providerID: "p", modelID: "chosen", variant: "high" };
const said = [{ role: "user", agent: "build" }, { role: "user", agent: "plan", model }, { role: "assistant" }];
const session = {
  get: async () => ({ data: {} }),
  messages: async () => ({ data: said.map((info) => ({ info })) }),
  promptAsync: async (request) => prompts.push(request),
};
const hooks = await PlanCanvas({ client: { session }, directory: process.cwd() });
const event = { type: "session.idle", properties: { sessionID: "s" } };
for (let turn = 0; turn < 2; turn++) await hooks.event({ event });
await hooks["experimental.chat.system.transform"]({ sessionID: "s" }, output);
console.log(JSON.stringify({ prompts, output }));
"""


def home_files():
    return {path: path.read_bytes() for path in Path.home().rglob("*") if path.is_file()}


def put(name, content):
    path = Path.home() / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=4, ensure_ascii=False) + "\n")
    return path


def actions(result):
    return {change["action"] for change in result["changes"]}


@pytest.mark.parametrize("name", HARNESSES)
def test_set_up_run_and_remove(agent, name):
    file, existing, stop, start, given, blocks, opens = HARNESSES[name]
    settings = put(file, existing)
    before = home_files()
    assert actions(agent.run("setup", name, "--dry-run")) == {"created", "updated"}
    assert home_files() == before
    assert agent.run("setup", name)["todo"]
    assert actions(agent.run("setup", name)) == {"unchanged"}
    assert THEIRS["command"] in settings.read_text()
    assert next(check for check in agent.run("doctor")["checks"] if check["name"] == name)["ok"]

    plan, person = agent.open()
    person.send(chat("Are you there?"))
    given = given | ({"workspace_roots": [str(agent.folder)]} if name == "cursor" else {"cwd": str(agent.folder)})
    for event, shape in ((stop, blocks), (start, opens)):
        command = our_commands(json.loads(settings.read_text())["hooks"][event])[0]
        output = agent.spawn(["/bin/sh", "-c", command], env={"PATH": "/nowhere"}).communicate(json.dumps(given))[0]
        assert json.loads(output) == shape
        assert str(plan) in output

    agent.run("setup", name, "--remove")
    assert home_files() == before


@pytest.mark.skipif(not shutil.which("node"), reason="OpenCode's plugin needs Node")
def test_opencodes_plugin_prompts_once_in_the_persons_mode_and_names_open_reviews(agent):
    agent.run("setup", "opencode")
    plugin = shutil.copy(Path.home() / ".config/opencode/plugins/plancanvas.js", agent.folder / "plugin.mjs")
    plan, person = agent.open()
    person.send(chat("Are you there?"))
    # Node is another agent than this test, which opened the plan.
    everything = {"ECC_PLAN_CANVAS_STOP_SCOPE": "all"}
    result = result_of(agent.spawn(["node", "--input-type=module", "-e", OPENCODE, plugin], env=everything))
    model = {"providerID": "p", "modelID": "chosen", "variant": "high"}
    body = {"agent": "plan", "model": model, "variant": "high", "parts": [{"type": "text", "text": ANY}]}
    assert result["prompts"] == [{"path": {"id": "s"}, "body": body}]
    assert "Are you there?" in result["prompts"][0]["body"]["parts"][0]["text"]
    assert str(plan) in result["output"]["system"][0]
    agent.run("setup", "opencode", "--remove")
    assert home_files() == {}


def test_with_no_name_it_sets_up_those_it_finds(agent):
    only_ours = {"PATH": str(Path(agent.command[0]).parent)}
    (Path.home() / ".claude/plan-canvas").mkdir(parents=True)
    assert agent.refused("setup", env=only_ours)["code"] == "no-harness"
    put(".gemini/settings.json", "")
    assert {change["for"] for change in agent.run("setup", env=only_ours)["changes"]} == {"gemini"}


def test_a_shared_skill_stays_until_its_last_harness_goes(agent):
    skill = Path.home() / ".agents/skills/plan-canvas/SKILL.md"
    agent.run("setup", "codex", "gemini")
    agent.run("setup", "codex", "--remove")
    assert skill.exists()
    agent.run("setup", "gemini", "--remove")
    assert not skill.parent.exists()


def test_a_skill_that_is_shared_through_a_link_stays_too(agent):
    agent.run("setup", "codex")
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude/skills").symlink_to(Path.home() / ".agents/skills")
    agent.run("setup", "claude")
    agent.run("setup", "claude", "--remove")
    assert (Path.home() / ".agents/skills/plan-canvas/SKILL.md").exists()


def test_a_shared_skill_stays_for_a_harness_whose_settings_were_left_alone(agent):
    put(".gemini/settings.json", "{ // Mine\n}")
    agent.run("setup", "codex", "gemini")
    agent.run("setup", "codex", "--remove")
    assert (Path.home() / ".agents/skills/plan-canvas/SKILL.md").exists()


def test_geminis_variable_moves_its_settings_and_its_skill(agent, tmp_path):
    moved = {"GEMINI_CLI_HOME": str(tmp_path / "moved")}
    changes = agent.run("setup", "gemini", env=moved)["changes"]
    written = {Path(change["path"]) for change in changes if Path(change["path"]).name != "plancanvas"}
    expected = (".gemini/settings.json", ".gemini/commands/plan-canvas.toml", ".agents/skills/plan-canvas/SKILL.md")
    assert written == {tmp_path / "moved" / name for name in expected}
    agent.run("setup", "codex", env=moved)
    agent.run("setup", "gemini", "--remove", env=moved)
    assert not any(path.exists() for path in written)
    assert (Path.home() / ".agents/skills/plan-canvas/SKILL.md").exists()


def test_codexs_mcp_entry_passes_on_the_display_and_every_setting(agent):
    advice = agent.run("setup", "codex")["ifSandboxed"]["codex"]
    server = tomllib.loads(advice[advice.index("[mcp_servers") :])["mcp_servers"]["plancanvas"]
    settings = re.findall(r'_variable\("(\w+)"\)', (ROOT / "plancanvas/host/settings.py").read_text())
    assert "STATE_DIR" in settings
    ours = {f"{prefix}_{name}" for prefix in ("PLANCANVAS", "ECC_PLAN_CANVAS") for name in settings}
    assert {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER", *ours} <= set(server["env_vars"])


@pytest.mark.parametrize(
    ("name", "way_out"),
    [
        ("claude", "give `--batch` a file"),
        ("codex", "give `--batch` a file"),
        ("copilot", 'turn off "Sandbox MCP servers"'),
        ("cursor", "allowlist"),
        ("gemini", "security.toolSandboxing"),
    ],
)
def test_sandbox_advice_names_the_harnesss_own_way_out(agent, name, way_out):
    assert way_out in agent.run("setup", name)["ifSandboxed"][name]


def test_a_project_gets_no_path_of_this_machine(agent):
    agent.run("setup", "claude", "--project")
    hooks = json.loads((agent.folder / ".claude/settings.json").read_text())["hooks"]
    assert "; plancanvas hook stop" in hooks["Stop"][0]["hooks"][0]["command"]
    assert home_files() == {}


@pytest.mark.parametrize(
    "content", ['{"a": 1, // why\n}', "[]", '{"hooks": []}', '{"hooks": {"Stop": 1}}', '{"a": 1, "a": 2}']
)
def test_settings_that_it_cannot_understand_and_a_skill_it_did_not_write_are_left_alone(agent, content):
    put(".claude/settings.json", content)
    put(".claude/skills/plan-canvas/SKILL.md", "My own")
    before = home_files()
    result = agent.run("setup", "claude")
    assert (result["status"], actions(result)) == ("incomplete", {"left alone"})
    pasted = json.loads(next(line for line in result["todo"] if "by hand" in line).partition("by hand:")[2])
    assert " hook stop " in pasted["hooks"]["Stop"][0]["hooks"][0]["command"]
    agent.run("setup", "claude", "--remove")
    assert home_files() == before


def test_settings_behind_a_link_keep_their_link_mode_and_line_ends(agent):
    real = put("dotfiles/claude.json", "")
    real.write_bytes(b'\xef\xbb\xbf{\r\n\t"model": "x"\r\n}\r\n')
    real.chmod(0o600)
    link = Path.home() / ".claude/settings.json"
    link.parent.mkdir()
    link.symlink_to(real)
    agent.run("setup", "claude")
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert real.read_bytes().startswith(b'{\r\n\t"model": "x",\r\n\t"hooks"')


@pytest.mark.parametrize(
    "content",
    [
        "",
        "{}",
        '{"model":"x"}',
        '\ufeff{\r\n\t"env": {"NAME": "\\u5b8c", "N": 1.50},\r\n\t"hooks": { }\r\n}',
        '{\n   "hooks": {"Stop": []},\n   "permissions": {\n      "allow": [],\n      "deny": ["a", "b"]\n   }\n}\n\n',
        '{\n  "permissions": {"allow": ["Bash(plancanvas open *)", "Read"]}\n}\n',
    ],
)
def test_adding_and_removing_gives_the_bytes_back(agent, content):
    put(".claude/settings.json", content)
    before = home_files()
    agent.run("setup", "claude", "--no-gate")
    agent.run("setup", "claude", "--allow-loop", "--plan-mode", "--exempt-from-sandbox")
    agent.run("setup", "claude", "--remove")
    assert home_files() == before


def test_a_removal_keeps_what_the_person_has_changed_since(agent):
    settings = put(".claude/settings.json", '{\n  "model": "x",\n  "hooks": {}\n}\n')
    agent.run("setup", "claude")
    settings.write_text(settings.read_text().replace('"x"', '["y", "z"]'))
    agent.run("setup", "claude", "--remove")
    assert home_files() == {settings: b'{\n  "model": ["y", "z"]\n}\n'}


def test_each_run_switches_the_gate_on_or_off(agent):
    def has_gate():
        is_in_claude = "hook before-tool" in (Path.home() / ".claude/settings.json").read_text()
        return {is_in_claude, (Path.home() / ".config/opencode/plugins/plancanvas-gate.js").exists()}

    for flags in ([], ["--no-gate"], []):
        agent.run("setup", "claude", "opencode", *flags)
        assert has_gate() == {not flags}


def test_the_loops_permissions_are_written_only_when_asked_for(agent):
    settings = put(".claude/settings.json", '{\n  "permissions": {"allow": ["Read"]}\n}\n')
    agent.run("setup", "claude")
    assert '{"allow": ["Read"]}' in settings.read_text()
    agent.run("setup", "claude", "--allow-loop")
    assert '{"allow": ["Read", "Skill(plan-canvas)", "Bash(plancanvas open *)", ' in settings.read_text()
    allowed = json.loads(settings.read_text())["permissions"]["allow"]
    assert {"Bash(plancanvas await *)", "Edit(//tmp/plancanvas-*.json)"} <= set(allowed)
    assert not [rule for rule in allowed if re.search(r"plancanvas (\*|setup|forget|stop)", rule)]
    assert agent.refused("setup", "codex", "--allow-loop")["code"] == "usage"


def test_a_projects_hooks_are_silent_for_a_teammate_without_plancanvas(agent):
    agent.run("setup", *HARNESSES, "--project", "--plan-mode")
    files = [path for path in agent.folder.rglob("*.json") if "hook stop" in path.read_text()]
    assert len(files) == len(HARNESSES)
    for command in {command for path in files for command in our_commands(json.loads(path.read_text()))}:
        shell = agent.spawn(["/bin/sh", "-c", command], env={"PATH": "/nowhere"})
        assert (*shell.communicate("{}"), shell.returncode) == ("", "", 0), command


def test_the_released_versions_project_hooks_are_replaced(agent):
    released = {"type": "command", "command": "plancanvas hook stop --harness codex", "timeout": 30}
    (agent.folder / ".codex").mkdir()
    hooks = agent.write(json.dumps({"hooks": {"Stop": [{"hooks": [released]}]}}), ".codex/hooks.json")
    agent.run("setup", "codex", "--project")
    [entry] = json.loads(hooks.read_text())["hooks"]["Stop"]
    assert f"; {released['command']} 2>/dev/null" in entry["hooks"][0]["command"]


def test_the_exemption_and_plan_mode_are_written_only_when_asked_for(agent):
    settings, rules = Path.home() / ".claude/settings.json", Path.home() / ".codex/rules/plancanvas.rules"
    assert "plancanvas await *" in agent.run("setup", "claude", "codex")["ifSandboxed"]["claude"]
    assert ("sandbox" in settings.read_text(), "ExitPlanMode" in settings.read_text(), rules.exists()) == (False,) * 3
    agent.run("setup", "claude", "codex", "--exempt-from-sandbox", "--plan-mode")
    assert actions(agent.run("setup", "claude", "codex")) == {"unchanged"}
    written = json.loads(settings.read_text())
    assert "plancanvas await *" in written["sandbox"]["excludedCommands"]
    assert written["hooks"]["PermissionRequest"][0]["matcher"] == written["hooks"]["PostToolUse"][-1]["matcher"]
    assert 'decision="allow"' in rules.read_text()
    agent.run("setup", "claude", "codex", "--remove")
    assert home_files() == {}


def test_doctor_gives_a_remedy_for_each_problem(agent):
    put(".cursor/hooks.json", FLAT)
    agent.open()
    checks = {check["name"]: check for check in agent.run("doctor")["checks"]}
    assert all(checks[name]["ok"] for name in ("state folder", "socket", "daemon", "port"))
    assert "setup cursor" in checks["cursor"]["remedy"]
    assert "BROWSER" in checks["browser"]["remedy"]
