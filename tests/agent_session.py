"""Runs a real agent against a scripted model on this host, in the current folder: an indexed copy of fixtures/shop."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from scripted_model import (
    chat_events,
    claude_events,
    codex_events,
    converse,
    gemini_events,
)

PROMPT = "how does the exponential backoff retry?"
HOOK_OPENING = "cx found this code"
TEXT_RECORD = "store/store.go:11:2: [definition Store]"
MCP_ANSWER = "[definition Cart]"
INSTRUCTIONS = "Finding code with cx"
SKILL = "## When to stop"
SUBAGENT = "You find the code that someone else needs"
CODEX_MCP_CALL = {"namespace": "mcp__cx", "name": "definition", "arguments": {"target": "Checkout"}}


def call(name, /, **arguments):
    return {"name": name, "arguments": arguments}


def expect(sent, *texts):
    missing = [text for text in texts if text not in sent]
    assert not missing, f"{missing} did not reach the model; the last that did: {sent[-3000:]}"


def run(script):
    return subprocess.run(script, shell=True, check=True, capture_output=True, text=True)


def deny_rules(command: Callable[[str], tuple[list[str], dict[str, str]]]) -> None:
    """cx shows the model the very files that Claude Code's own Read tool does."""
    rules = ["./one.txt", "vault/**", "deep/er/**", "/top.txt", "CASE.txt", "*.own", "!free.own", "x.{a,b}"]
    denied = ["one.txt", "sub/one.txt", "sub/vault/a", "deep/er/a", "top.txt", "case.txt", "sub/a.own"]
    allowed = ["sub/deep/er/a", "sub/top.txt", "free.own", "x.a"]
    for path in denied + allowed:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(f"content<{path}>\n")
    Path(".claude").mkdir(exist_ok=True)
    Path(".claude/settings.json").write_text(json.dumps({"permissions": {"deny": [f"Read({it})" for it in rules]}}))
    for calls in [
        [{"name": "Read", "arguments": {"file_path": os.path.abspath(path)}} for path in denied + allowed],
        [{"name": "Bash", "arguments": {"command": "cx-grep ^content"}}],
        [{"name": "mcp__cx__keyword_search", "arguments": {"pattern": "^content"}}],
    ]:
        sent = converse(claude_events, command, calls)
        shown = [path for path in denied + allowed if f"content<{path}>" in sent]
        assert shown == allowed, f"the model was shown {shown}"


def claude_command(url):
    variables = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none"}
    return ["claude", "-p", PROMPT], variables | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}


def claude():
    run("cx setup claude --hook --mcp --allow")
    calls = [
        {"name": "Bash", "arguments": {"command": "cx-def Store.Reserve"}},
        {"name": "Bash", "arguments": {"command": "cx-gather 'invoice' | cx-pack --tokens 900 | head -1"}},
        {"name": "Bash", "arguments": {"command": "cx-gather 'invoice' --ask 'touch asked'"}},
        {"name": "mcp__cx__definition", "arguments": {"target": "Checkout"}},
        {"name": "Skill", "arguments": {"skill": "cx"}},
        {"name": "Agent", "arguments": {"subagent_type": "cx-context", "description": "find", "prompt": "the total"}},
    ]
    sent = converse(claude_events, claude_command, calls)
    expect(sent, INSTRUCTIONS, HOOK_OPENING, TEXT_RECORD, MCP_ANSWER, SKILL)
    expect(sent, "task: understand", "--ask is refused", SUBAGENT)
    assert not Path("asked").exists()
    deny_rules(claude_command)


def trust_hook_in_codex():
    """Stores what Codex does when its user agrees under /hooks."""
    with subprocess.Popen(["codex", "app-server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        start = {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}
        for request in [start, {"id": 2, "method": "hooks/list", "params": {"cwds": [os.getcwd()]}}]:
            print(json.dumps(request), file=server.stdin, flush=True)
            reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == request["id"])
    [hook] = reply["result"]["data"][0]["hooks"]
    with open(Path.home() / ".codex/config.toml", "a") as config:
        config.write(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')


def codex_command(url):
    settings = ['model="scripted"', 'model_provider="own"', f'model_providers.own={{name="own",base_url="{url}"}}']
    return ["codex", "exec", *(f"--config={setting}" for setting in settings), PROMPT], {}


def configure_codex(more=""):
    (Path.home() / ".codex").mkdir()
    settings = "[analytics]\nenabled = false\n[features]\nplugins = false\n"
    (Path.home() / ".codex/config.toml").write_text(settings + more)


def codex():
    def shell(script):
        return {"name": "exec_command", "arguments": {"cmd": script, "login": False}}

    configure_codex()
    run("cx setup codex")
    Path("new.py").write_text("def fresh(): pass\n")
    sent = converse(codex_events, codex_command, [shell("cx-def Store.Reserve fresh")])
    expect(sent, "`sandbox_mode` is `read-only`", "new.py:1:5", TEXT_RECORD)
    expect(sent, INSTRUCTIONS, "cx/SKILL.md", "cx-context")

    assert "/hooks" in run("cx setup codex --hook --mcp").stderr
    trust_hook_in_codex()
    assert "/hooks" not in run("cx setup codex --hook --mcp").stderr
    expect(converse(codex_events, codex_command, [CODEX_MCP_CALL]), HOOK_OPENING, MCP_ANSWER)

    os.environ["CX_INDEX_DIR"] = str(Path.home() / "indexes")
    expect(converse(codex_events, codex_command, [CODEX_MCP_CALL]), MCP_ANSWER)
    assert (Path.home() / "indexes").is_dir(), "the server did not get the variable"


def claude_in_project():
    Path("AGENTS.md").write_text("The team's own words.\n")
    run("cx setup claude --project --hook --mcp --allow")
    trust = {"projects": {os.getcwd(): {"hasTrustDialogAccepted": True}}}
    (Path.home() / ".claude.json").write_text(json.dumps(trust))
    calls = [call("Bash", command="cx-def Store.Reserve"), call("mcp__cx__definition", target="Checkout")]
    sent = converse(claude_events, claude_command, [*calls, call("Skill", skill="cx")])
    expect(sent, INSTRUCTIONS, HOOK_OPENING, TEXT_RECORD, MCP_ANSWER, SKILL, "cx-context", "The team's own words")


def codex_in_project():
    configure_codex(f'[projects."{os.getcwd()}"]\ntrust_level = "trusted"\n')
    run("cx setup codex --project --hook --mcp")
    trust_hook_in_codex()
    sent = converse(codex_events, codex_command, [CODEX_MCP_CALL])
    expect(sent, INSTRUCTIONS, HOOK_OPENING, MCP_ANSWER, "cx/SKILL.md", "cx-context")


def gemini(scope):
    def command(url):
        variables = {"GEMINI_API_KEY": "none", "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return ["gemini", "-m", "gemini-2.5-flash", "-p", PROMPT], variables

    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
    }
    (Path.home() / ".gemini").mkdir()
    (Path.home() / ".gemini/settings.json").write_text("// Mine\n" + json.dumps(settings))
    run(f"cx setup gemini --allow {scope}")
    sent = converse(gemini_events, command, [call("mcp_cx_definition", target="Checkout")])
    expect(sent, INSTRUCTIONS, MCP_ANSWER, "cx/SKILL.md")
    # A user must first accept the sub-agent of a project.
    assert scope or "cx-context" in sent


def opencode(scope):
    def command(url):
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1"}, "models": {"m": {}}}
        settings = {"model": "own/m", "enabled_providers": ["own"], "provider": {"own": provider}}
        unwanted = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]
        variables = {"OPENCODE_CONFIG_CONTENT": json.dumps(settings), "npm_config_offline": "true"}
        return ["opencode", "run", PROMPT], variables | {f"OPENCODE_DISABLE_{name}": "1" for name in unwanted}

    os.environ["XDG_CONFIG_HOME"] = str(Path.home() / "moved")
    Path("CLAUDE.md").write_text("The team's own words.\n")
    run(f"cx setup opencode {scope}")
    task = call("task", subagent_type="cx-context", description="find", prompt="the total")
    sent = converse(chat_events, command, [call("cx_definition", target="Checkout"), call("skill", name="cx"), task])
    expect(sent, INSTRUCTIONS, MCP_ANSWER, SKILL, SUBAGENT, "The team's own words")


def vscode(scope):
    """VS Code's Copilot agent is that of Copilot CLI, which runs without an editor."""

    def command(url):
        variables = {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "m"}
        return ["copilot", "--no-auto-update", "-p", PROMPT], variables

    run(f"cx setup vscode {scope}")
    (Path.home() / ".copilot").mkdir(exist_ok=True)
    (Path.home() / ".copilot/config.json").write_text(json.dumps({"trustedFolders": [os.getcwd()]}))
    sent = converse(chat_events, command, [call("cx-definition", target="Checkout"), call("skill", skill="cx")])
    expect(sent, INSTRUCTIONS, MCP_ANSWER, SKILL, "cx-context")


match sys.argv[1:]:
    case ["claude"]:
        claude()
    case ["claude", "--project"]:
        claude_in_project()
    case ["codex"]:
        codex()
    case ["codex", "--project"]:
        codex_in_project()
    case [agent, *flags]:
        {"gemini": gemini, "opencode": opencode, "vscode": vscode}[agent](" ".join(flags))
