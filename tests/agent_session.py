"""Runs a real agent against a scripted model on this host, in the current folder: an indexed copy of fixtures/shop."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PROMPT = "how does the exponential backoff retry?"
HOOK_OPENING = "cx found this code"
TEXT_RECORD = "store/store.go:11:2: [definition Store]"


def claude_events(number, call):
    if call:
        block = {"type": "tool_use", "id": f"call{number}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["arguments"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"message{number}", "type": "message", "role": "assistant", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def codex_events(number, call):
    if call:
        item = {**call, "type": "function_call", "call_id": f"call{number}", "arguments": json.dumps(call["arguments"])}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"response{number}"}},
    ]


def converse(events, command, calls):
    """Has the model make `calls` in turn. Gives all that the agent then sent it."""
    requests = []

    class Model(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_POST(self):
            requests.append(self.rfile.read(int(self.headers["content-length"])).decode())
            call = calls.pop(0) if calls and json.loads(requests[-1]).get("tools") else None
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            for event in events(len(requests), call):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        words, variables = command(f"http://127.0.0.1:{server.server_port}")
        subprocess.run(words, env=os.environ | variables, stdin=subprocess.DEVNULL, check=True, timeout=120)
        server.shutdown()
    return "\n".join(requests)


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


def claude():
    def command(url):
        variables = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none"}
        return ["claude", "-p", PROMPT], variables | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}

    run("cx setup claude --hook --mcp --allow")
    calls = [
        {"name": "Bash", "arguments": {"command": "cx-def Store.Reserve"}},
        {"name": "Bash", "arguments": {"command": "cx-gather 'invoice' | cx-pack --tokens 900 | head -1"}},
        {"name": "Bash", "arguments": {"command": "cx-gather 'invoice' --ask 'touch asked'"}},
        {"name": "mcp__cx__definition", "arguments": {"target": "Checkout"}},
        {"name": "Skill", "arguments": {"skill": "cx"}},
        {"name": "Agent", "arguments": {"subagent_type": "cx-context", "description": "find", "prompt": "the total"}},
    ]
    sent = converse(claude_events, command, calls)
    expect(sent, "Finding code with cx", HOOK_OPENING, TEXT_RECORD, "[definition Cart]", "## When to stop")
    expect(sent, "task: understand", "--ask is refused", "You find the code that someone else needs")
    assert not Path("asked").exists()
    deny_rules(command)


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


def codex():
    def command(url):
        settings = ['model="scripted"', 'model_provider="own"', f'model_providers.own={{name="own",base_url="{url}"}}']
        return ["codex", "exec", *(f"--config={setting}" for setting in settings), PROMPT], {}

    def shell(script):
        return {"name": "exec_command", "arguments": {"cmd": script, "login": False}}

    (Path.home() / ".codex").mkdir()
    (Path.home() / ".codex/config.toml").write_text("[analytics]\nenabled = false\n[features]\nplugins = false\n")
    run("cx setup codex")
    Path("new.py").write_text("def fresh(): pass\n")
    sent = converse(codex_events, command, [shell("cx-def Store.Reserve fresh")])
    expect(sent, "`sandbox_mode` is `read-only`", "new.py:1:5", TEXT_RECORD)
    expect(sent, "Finding code with cx", "cx/SKILL.md", "cx-context")

    assert "/hooks" in run("cx setup codex --hook --mcp").stderr
    trust_hook_in_codex()
    assert "/hooks" not in run("cx setup codex --hook --mcp").stderr
    call = {"namespace": "mcp__cx", "name": "definition", "arguments": {"target": "Checkout"}}
    expect(converse(codex_events, command, [call]), HOOK_OPENING, "[definition Cart]")


{"claude": claude, "codex": codex}[sys.argv[1]]()
