"""Drives cx-mcp with the official client, in the current folder: an unindexed copy of fixtures/shop."""

import asyncio
import fcntl
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters


async def ask(client, tool, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == fails, result
    return result.content[0].text


async def while_the_first_index_waits(client):
    tools = (await client.list_tools()).tools
    assert len(tools) == 8 and all(tool.annotations.read_only_hint for tool in tools)
    messages = asyncio.Queue()

    async def on_progress(_done, _total, message):
        messages.put_nowait(message)

    call = asyncio.create_task(client.call_tool("definition", {"target": "Checkout"}, progress_callback=on_progress))
    assert await messages.get() == "building the first index"
    while not running("cx-def"):
        await asyncio.sleep(0.05)
    call.cancel()
    while running("cx-def"):
        await asyncio.sleep(0.05)


def running(tool):
    def is_it(process):
        try:
            return (process / "comm").read_text().strip() == tool and (process / "cwd").resolve() == Path.cwd()
        except OSError:
            return False

    return any(map(is_it, Path("/proc").glob("[0-9]*")))


async def every_tool_answers(client):
    for tool, arguments, wanted in [
        ("keyword_search", {"pattern": "SOLD OUT", "ignore_case": True}, "store/store.go:7"),
        ("semantic_search", {"query": "exponential backoff"}, "retry/retry.go"),
        ("definition", {"target": "Cart.Checkout"}, "[definition Cart]"),
        ("references", {"target": "Store.Reserve", "family": True}, "cart/cart.go:25"),
        ("interfaces", {}, "store"),
        ("related", {"paths": ["store/store.go"]}, "store_test.go"),
        ("gather", {"text": "rename Store.Reserve"}, "# To edit"),
        ("read", {"paths": ["main.go:12-12"]}, "stock.Reserve"),
    ]:
        assert wanted in await ask(client, tool, **arguments), tool

    assert "more lines; call again with offset" in await ask(client, "keyword_search", pattern="e", tokens=300)
    Path("new.py").write_text("def fresh(): pass\n")
    assert "new.py:1" in await ask(client, "definition", target="fresh")
    Path("../outside.txt").write_text("private\n")
    assert "not among" in await ask(client, "read", fails=True, paths=["../outside.txt"])
    assert "no such file" in await ask(client, "read", fails=True, paths=["--output=made"])
    assert "target is missing" in await ask(client, "definition", fails=True)


async def main(version):
    Path(".cx/v1").mkdir(parents=True)
    lock = os.open(".cx/v1/lock", os.O_CREAT | os.O_RDWR)
    fcntl.flock(lock, fcntl.LOCK_EX)
    server = StdioServerParameters(command="cx-mcp", env=dict(os.environ))
    async with Client(server, mode="legacy" if version == "2025-11-25" else "auto") as client:
        assert client.protocol_version == version, client.protocol_version
        await while_the_first_index_waits(client)
        os.close(lock)
        await every_tool_answers(client)


asyncio.run(asyncio.wait_for(main(sys.argv[1]), 120))
