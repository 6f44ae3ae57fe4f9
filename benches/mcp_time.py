#!/usr/bin/env python3
"""Prints the median milliseconds that a running cx-mcp takes for the definition of a name, in the current folder."""

import json
import statistics
import subprocess
import sys
import time
from typing import Any

CALLS = 50


def ask(server: "subprocess.Popen[str]", number: int, method: str, params: dict[str, Any]) -> Any:
    assert server.stdin and server.stdout
    request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
    print(json.dumps(request), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())["result"]


def main(name: str) -> None:
    times = []
    with subprocess.Popen(["cx-mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        client = {"name": "bench", "version": "1"}
        ask(server, 0, "initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        for number in range(1, CALLS + 1):
            start = time.perf_counter()
            result = ask(server, number, "tools/call", {"name": "definition", "arguments": {"target": name}})
            times.append(time.perf_counter() - start)
            if result["isError"]:
                sys.exit(f"bench: {result['content'][0]['text']}")
    print(statistics.median(times) * 1000)


main(sys.argv[1])
