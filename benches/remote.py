#!/usr/bin/env python3
"""Measures a cx-serve against a local workspace whose roots are the published repositories, under the same names.

`same` asks both the same generated queries, prints each whose places differ, and exits with 1 if there is any.
`speed` times queries about rare names, each once, against a scan of the workspace by ripgrep.
`load` has many clients ask at once, and gives the server's peak memory.
The server and the token come from CX_REMOTE and CX_TOKEN.
"""

import argparse
import json
import random
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RARE_FILES = 20
SHOWN_DIFFERENCES = 3
CODE = re.compile(r"\.(go|rs|py|java|kt|cs|c|cc|cpp|h|ts|tsx|js|rb|php|swift|dart|ex|lua)$")
WORD_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

SAME = [
    "cx-grep -w {name} --limit 0",
    "cx-grep -i {part} --limit 0",
    "cx-grep {regex} --limit 0",
    "cx-def {name}",
    "cx-def {use}",
    "cx-refs {place}",
    "cx-refs {name} --all --limit 0",
    "cx-refs {place} --implementations",
]
TIMED = {
    "grep -w": "cx-grep -w {name}",
    "grep": "cx-grep {name}",
    "def": "cx-def {name}",
    "refs": "cx-refs {name}",
    "sem": "cx-sem {words}",
    "gather": "cx-gather {task}",
}


@dataclass
class Workspace:
    folder: Path
    # A remote query runs here, since in a checkout `cx-refs --remote` would start from the local definition.
    elsewhere: Path

    def run(self, query: str, is_remote: bool) -> subprocess.CompletedProcess[str]:
        words = shlex.split(query) + (["--remote"] if is_remote else [])
        folder = self.elsewhere if is_remote else self.folder
        return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False, stdin=subprocess.DEVNULL)

    def records(self, query: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.run(query, is_remote=False).stdout.splitlines()]

    def draw(self, count: int, roots: list[str], seed: int, only_rare: bool) -> list[dict[str, str]]:
        """What to fill the templates with, each from one definition in a file that is drawn at random."""
        listing = subprocess.run(["rg", "--files", *roots], cwd=self.folder, capture_output=True, text=True, check=True)
        files = sorted(filter(CODE.search, listing.stdout.splitlines()))
        chance = random.Random(seed)
        drawn: dict[str, dict[str, str]] = {}
        while len(drawn) < count:
            outline = self.records(f"cx-iface {shlex.quote(chance.choice(files))} --kind function,method,class,struct")
            definitions = [one for one in outline if re.fullmatch(r"\w{6,}", one["name"], re.ASCII)]
            if not definitions:
                continue
            definition = chance.choice(definitions)
            if not only_rare or len(self.records(f"cx-grep -l -w {definition['name']}")) <= RARE_FILES:
                drawn[definition["name"]] = self.values_of(definition, chance, with_use=not only_rare)
        return list(drawn.values())

    def values_of(self, definition: dict[str, Any], chance: random.Random, with_use: bool) -> dict[str, str]:
        name, path = definition["name"], definition["path"]
        place = f"{path}:{definition['line']}:{definition['col']}"
        calls = self.records(f"cx-grep '\\w\\w\\(' --role call {shlex.quote(path)}") if with_use else []
        call = chance.choice(calls or [definition])
        words = " ".join(part.lower() for part in WORD_PART.findall(f"{definition['within']} {name}"))
        values = {
            "name": name,
            "part": name[1:],
            "regex": f"{name[:-1]}\\w*\\s*[(<{{]",
            "place": place,
            "use": f"{call['path']}:{call['line']}:{call['col']}",
            "words": words,
            "task": f"fix the wrong result of {name} when {words} gets an empty value",
        }
        return {key: shlex.quote(value) for key, value in values.items()}


def places(answer: subprocess.CompletedProcess[str]) -> Counter[tuple[Any, ...]]:
    records = map(json.loads, answer.stdout.splitlines())
    return Counter((one["path"], one["line"], one["col"], one["role"]) for one in records)


def same(workspace: Workspace, subjects: list[dict[str, str]]) -> bool:
    outcomes: Counter[str] = Counter()
    for query in (template.format(**subject) for subject in subjects for template in SAME):
        remote = workspace.run(query, is_remote=True)
        if remote.returncode > 1 and "limit of" in remote.stderr:
            outcomes["refused"] += 1
            print(f"refused: {query}: {remote.stderr.strip()}", flush=True)
            continue
        local = workspace.run(query, is_remote=False)
        own, other = places(local), places(remote)
        outcomes["places"] += own.total()
        is_same = own == other and local.returncode == remote.returncode
        outcomes["same" if is_same else "different"] += 1
        if not is_same:
            print(f"different: {query}: {remote.stderr.strip()[:200]}")
            print("  only local: ", *list(own - other)[:SHOWN_DIFFERENCES])
            print("  only remote:", *list(other - own)[:SHOWN_DIFFERENCES], flush=True)
    print(dict(outcomes))
    return outcomes["different"] == 0


def timed(workspace: Workspace, query: str) -> float:
    started = time.perf_counter()
    answer = workspace.run(query, is_remote=True)
    if answer.returncode > 1:
        print(f"failed: {query}: {answer.stderr.strip()}")
    return time.perf_counter() - started


def scan_seconds(workspace: Workspace, name: str) -> float:
    started = time.perf_counter()
    subprocess.run(["rg", "--hidden", "-g", "!.git", "-c", "-w", name], cwd=workspace.folder, capture_output=True, check=False, stdin=subprocess.DEVNULL)
    return time.perf_counter() - started


def speed(workspace: Workspace, subjects: list[dict[str, str]]) -> None:
    """Each query has a name of its own, so that none finds its files in the server's cache because of another."""
    scan = statistics.median(scan_seconds(workspace, subject["name"]) for subject in subjects[:5])
    print(f"a scan by ripgrep: {1000 * scan:.0f} ms")
    for nth, (label, template) in enumerate(TIMED.items()):
        seconds = sorted(timed(workspace, template.format(**subject)) for subject in subjects[nth :: len(TIMED)])
        median, ninetieth = statistics.median(seconds), seconds[len(seconds) * 9 // 10]
        print(f"{label:8} median {1000 * median:4.0f} ms, {median / scan:.2f} scans; 9 in 10 within {1000 * ninetieth:.0f} ms")


def load(workspace: Workspace, subjects: list[dict[str, str]], clients: int, server: int) -> None:
    templates = [*TIMED.values(), "cx-refs {place}", "cx-pack {place}"]
    queries = [template.format(**subject) for subject in subjects for template in templates]
    random.Random(0).shuffle(queries)
    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        answers = list(pool.map(lambda query: workspace.run(query, is_remote=True), queries))
    errors = Counter(re.sub(r"\d+", "N", answer.stderr.strip()) for answer in answers if answer.returncode > 1)
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server}/status").read_text())
    print(f"{len(queries)} queries of {clients} clients in {time.perf_counter() - started:.0f} s; errors: {dict(errors)}")
    print(f"the server's peak memory: {int(peak[1]) / 1024 if peak else 0:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=("same", "speed", "load"))
    parser.add_argument("folder", type=Path, help="the local workspace")
    parser.add_argument("roots", nargs="*", help="draw names from these roots alone")
    parser.add_argument("--names", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--drawn", type=Path, help="keep the names in this file, and take them from there if it exists")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--server", type=int, default=0, metavar="PID", help="for load: the process of cx-serve")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as elsewhere:
        workspace = Workspace(args.folder, Path(elsewhere))
        if args.drawn and args.drawn.exists():
            subjects = json.loads(args.drawn.read_text())
        else:
            subjects = workspace.draw(args.names, args.roots, args.seed, only_rare=args.task == "speed")
            if args.drawn:
                args.drawn.write_text(json.dumps(subjects))
        if args.task == "same":
            sys.exit(0 if same(workspace, subjects) else 1)
        elif args.task == "speed":
            speed(workspace, subjects)
        else:
            load(workspace, subjects, args.clients, args.server)


if __name__ == "__main__":
    main()
