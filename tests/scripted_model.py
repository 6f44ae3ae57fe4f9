"""A model on this host that makes the calls that it is given, in the protocols of four providers."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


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


def gemini_events(_number, call):
    part = {"functionCall": {"name": call["name"], "args": call["arguments"]}} if call else {"text": "done"}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def chat_events(number, call):
    delta = {"role": "assistant", "content": "done"}
    if call:
        function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
        made = {"index": 0, "id": f"call{number}", "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [made]}
    return [{"choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}]}]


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
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        words, variables = command(url)
        # As a proxy the model refuses everything, so an agent reaches no other host.
        variables |= {"HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1"}
        subprocess.run(words, env=os.environ | variables, stdin=subprocess.DEVNULL, check=True, timeout=120)
        server.shutdown()
    return "\n".join(requests)
