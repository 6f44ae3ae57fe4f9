"""Drives cx-mcp with the official client, in the current folder: an unindexed copy of fixtures/shop."""

import asyncio
import fcntl
import os
import sys
from contextlib import contextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import ListRootsResult, Root


async def ask(client, tool, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == fails, result
    return result.content[0].text


async def first_progress(client):
    """Starts a call, and gives it with its first report of progress."""
    messages = asyncio.Queue()

    async def on_progress(_done, _total, message):
        messages.put_nowait(message)

    call = asyncio.create_task(client.call_tool("definition", {"target": "Checkout"}, progress_callback=on_progress))
    return call, await messages.get()


async def while_the_first_index_waits(client):
    tools = (await client.list_tools()).tools
    assert len(tools) == 8 and all(tool.annotations.read_only_hint for tool in tools)
    call, message = await first_progress(client)
    assert message == "building the first index"
    call.cancel()


async def four_calls_run_at_once_and_cancelling_one_frees_its_turn(client):
    with locked_index():
        Path("stale.py").write_text("stale = 1\n")
        blocked = [(await first_progress(client))[0] for _ in range(4)]
        while running("cx-index") < 4:
            await asyncio.sleep(0.05)
        # A bad pattern needs no index, so only the other calls can hold it up.
        fifth = asyncio.create_task(ask(client, "keyword_search", fails=True, pattern="("))
        finished, _ = await asyncio.wait([fifth], timeout=0.5)
        assert not finished
        blocked.pop().cancel()
        assert "fixed_strings" in await fifth
    for call in blocked:
        assert "cart/cart.go" in (await call).content[0].text


@contextmanager
def locked_index():
    Path(".cx/v1").mkdir(parents=True, exist_ok=True)
    with Path(".cx/v1/lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock


def running(tool):
    def is_it(process):
        try:
            return (process / "comm").read_text().strip() == tool and (process / "cwd").resolve() == Path.cwd()
        except OSError:
            return False

    return sum(map(is_it, Path("/proc").glob("[0-9]*")))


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
    Path("usage.md").write_text("Give cx-grep --limit 0.\n")
    assert "Give cx-grep --limit 0." in await ask(client, "keyword_search", pattern="Give cx")
    assert "add `fixed_strings`" in await ask(client, "keyword_search", fails=True, pattern="(")
    assert "paths is missing" in await ask(client, "read", fails=True, paths=[])
    assert "target is missing" in await ask(client, "definition", fails=True)


async def a_server_at_home_asks_for_the_roots(mode):
    async def list_roots(_context):
        return ListRootsResult(roots=[Root(uri=Path.cwd().as_uri())])

    server = StdioServerParameters(command="cx-mcp", env=dict(os.environ), cwd=Path.home())
    async with Client(server, mode=mode, list_roots_callback=list_roots) as client:
        assert "cart/cart.go" in await ask(client, "definition", target="Checkout")


async def main(version):
    mode = "legacy" if version == "2025-11-25" else "auto"
    server = StdioServerParameters(command="cx-mcp", env=dict(os.environ))
    with locked_index() as lock:
        async with Client(server, mode=mode) as client:
            assert client.protocol_version == version, client.protocol_version
            await while_the_first_index_waits(client)
            lock.close()
            await every_tool_answers(client)
            await four_calls_run_at_once_and_cancelling_one_frees_its_turn(client)
    await a_server_at_home_asks_for_the_roots(mode)


asyncio.run(asyncio.wait_for(main(sys.argv[1]), 120))
