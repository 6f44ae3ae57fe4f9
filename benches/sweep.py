#!/usr/bin/env python3
"""Asks every tool about every file of a project, and about a sample of its definitions and uses.

Reports each crash, each exit code of 2, and each query that takes over two seconds. Exits with 1 if there is any.
Subjects go to a tool in batches, and a batch that fails or is slow is halved until the one at fault is found.
"""

import argparse
import json
import os
import random
import re
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

SLOW_SECONDS = 2.0
GIVE_UP_SECONDS = 60
PLACES_PER_FILE = 20
CODE = "go,rust,python,java,typescript,javascript,c,cpp,csharp,kotlin,ruby,php,swift,scala,shell,vue,svelte"
CODE += ",astro,dart,objc,lua,elixir,terraform"

ABOUT_FILES = [
    "cx-iface",
    "cx-iface --tokens 4000",
    "cx-def",
    "cx-def --callees",
    "cx-refs",
    "cx-related",
    "cx-pack --tokens 8000",
    "cx-grep -w return -",
    "cx-sem 'handle an error' -",
]
ABOUT_USES = ["cx-def", "cx-def --type"]
ABOUT_ONE_DEFINITION = [
    "cx-refs --all",
    "cx-refs --family --members",
    "cx-refs --implementations",
    "cx-refs --depth 2",
    "cx-def --supertypes",
    "cx-def --callees --depth 2",
]
ABOUT_THE_PROJECT = [
    "cx doctor",
    "cx-index --status",
    "cx-index --skipped",
    "cx-iface --tokens 6000",
]


@dataclass
class Sweep:
    folder: Path
    environment: dict[str, str]
    queries: int = 0
    faults: list[str] = field(default_factory=list)

    def run(self, command: str, subjects: list[str]) -> tuple[str, str | None]:
        """The output, and what went wrong. On a busy machine, time spent waiting for a core does not count."""
        self.queries += 1
        started, used = time.monotonic(), processor_seconds()
        try:
            done = subprocess.run(
                shlex.split(command),
                input="".join(f"{subject}\n" for subject in subjects).encode(),
                cwd=self.folder,
                env=self.environment,
                capture_output=True,
                timeout=GIVE_UP_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return "", f"no answer in {GIVE_UP_SECONDS} s"
        seconds = min(time.monotonic() - started, processor_seconds() - used)
        output, complaint = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace").strip()
        if done.returncode not in (0, 1) or "internal error" in complaint:
            return output, f"exit {done.returncode}: {complaint[-300:]}"
        return output, f"{seconds:.1f} s" if seconds > SLOW_SECONDS else None

    def ask(self, command: str, subjects: list[str]) -> None:
        _, fault = self.run(command, subjects)
        if fault is None:
            return
        known = len(self.faults)
        if len(subjects) > 1:
            self.ask(command, subjects[: len(subjects) // 2])
            self.ask(command, subjects[len(subjects) // 2 :])
        # A batch may be slow for its size alone, but it must never fail.
        if len(subjects) <= 1 or len(self.faults) == known and fault.startswith("exit"):
            self.faults.append(fault)
            print(f"{self.folder}: {command} < {' '.join(subjects)}: {fault}", flush=True)

    def ask_in_batches(self, commands: list[str], subjects: list[str], size: int) -> None:
        for start in range(0, len(subjects), size):
            for command in commands:
                self.ask(command, subjects[start : start + size])

    def records(self, command: str, subjects: list[str]) -> list[dict[str, str]]:
        return [json.loads(line) for line in self.run(command, subjects)[0].split("\n") if line]


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def subject(path: str, line: int | str = 0, col: int | str = 0) -> str:
    return json.dumps({"path": path, "line": int(line), "col": int(col)})


def some_words(folder: Path, path: str, draw: random.Random) -> list[str]:
    """Places of words that follow a dot or open a call, which is where resolution has most to do."""
    try:
        lines = (folder / path).read_bytes().split(b"\n")
    except OSError:
        return []
    words = re.compile(rb"(?<=[.>:])[A-Za-z_]\w*|\b[A-Za-z_]\w*(?=\()")
    places = [(number, word.start() + 1) for number, line in enumerate(lines, 1) for word in words.finditer(line)]
    return [subject(path, *place) for place in draw.sample(places, min(len(places), PLACES_PER_FILE))]


def ask_about_history(sweep: Sweep) -> None:
    listing = subprocess.run(
        ["git", "rev-list", "-6", "HEAD"], cwd=sweep.folder, capture_output=True, text=True, check=False
    )
    for commit in listing.stdout.split()[1::4]:
        sweep.ask(f"cx-diff {commit}", [])
        sweep.ask(f"cx-diff --check {commit}", [])


def sweep_project(folder: Path, batch: int, sample: int) -> bool:
    """Whether all went well. The index is kept apart, so the project is only read."""
    with tempfile.TemporaryDirectory() as index:
        sweep = Sweep(folder, os.environ | {"CX_INDEX_DIR": index, "CX_FORMAT": "json"})
        indexed = subprocess.run(
            ["cx-index", "."], cwd=folder, env=sweep.environment, capture_output=True, text=True, check=False
        )
        if indexed.returncode != 0 or "internal error" in indexed.stderr:
            print(f"{folder}: cx-index: exit {indexed.returncode}: {indexed.stderr.strip()}")
            return False
        draw = random.Random(0)
        files = [row["path"] for row in sweep.records("cx-grep -l --limit 0 .", [])]
        code = [row["path"] for row in sweep.records(f"cx-grep -l --limit 0 --lang {CODE} .", [])]
        sweep.ask_in_batches(ABOUT_FILES, [subject(path) for path in files], batch)
        uses = [place for path in code for place in some_words(folder, path, draw)]
        sweep.ask_in_batches(ABOUT_USES, uses, batch * PLACES_PER_FILE)

        some_files = [subject(path) for path in draw.sample(code, min(len(code), sample * 4))]
        definitions = sweep.records("cx-iface --role definition", some_files)
        definitions = draw.sample(definitions, min(len(definitions), sample))
        for row in definitions:
            sweep.ask_in_batches(ABOUT_ONE_DEFINITION, [subject(row["path"], row["line"], row["col"])], 1)
        for row in definitions[: sample // 4]:
            sweep.ask(shlex.join(["cx-refs", "--symbol", row["name"]]), [])
            sweep.ask(shlex.join(["cx-related", f"--pattern={row['path']}"]), [])
            sweep.ask("cx-gather -", [f"Fix {row['name']} in {row['path']}, which fails here: {row['text']}"])
        for command in ABOUT_THE_PROJECT:
            sweep.ask(command, [])
        ask_about_history(sweep)
    counts = f"{len(files)} files, {len(uses)} uses, {len(definitions)} definitions, {sweep.queries} queries"
    print(f"{folder}: {counts}, {len(sweep.faults)} faults", flush=True)
    return not sweep.faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--batch", type=int, default=100, help="files in one query; 1 asks about each alone")
    parser.add_argument("--sample", type=int, default=24, help="definitions to ask about")
    args = parser.parse_args()
    results = [sweep_project(folder, args.batch, args.sample) for folder in args.folders]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
