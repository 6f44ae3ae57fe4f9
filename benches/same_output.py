#!/usr/bin/env python3
"""Shows whether two builds of cx give the same answers about a project.

`record` draws queries for every tool from the project, and stores them with the answers of the build on the PATH.
`compare` asks the build on the PATH the same queries, and prints each difference in stdout, stderr or the exit code.
It exits with 1 if there is any. The index is kept apart, so the project is only read.
"""

import argparse
import difflib
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

SHOWN_LINES = 12

# Each template is filled in from one definition, and from one commit.
TEMPLATES = [
    "cx-def {name}",
    "cx-def -p {place} --callees --depth 2",
    "cx-def -p {place} --supertypes; cx-def {place} --type",
    "cx-def {name}x",
    "cx-refs {place}",
    "cx-refs -p {name} --all --limit 30",
    "cx-refs -p {place} --family --members",
    "cx-refs {name} --variants --summary",
    "cx-refs -p {place} --implementations; cx-refs -p {place} --depth 2",
    "cx-refs -p {name} --area doc; cx-refs -c {name}",
    "cx-grep -w {name} -C 1",
    "cx-grep -p -i {name} --kind macro",
    "cx-grep -p -w {name} --limit 5 | cx-def -p",
    "cx-sem {message} --explain",
    "cx-sem -p {text} --per-file 2 --limit 8",
    "cx-sem -p --like {place}",
    "cx-sem -p {message} | cx-refs | cx-pack --tokens 5000",
    "cx-iface -p {path}",
    "cx-iface -p . --tokens 1500 --focus {path}",
    "cx-related {path}",
    "cx-related -p --pattern {path}",
    "cx-pack {path} --tokens 700; cx-pack --json {place}",
    "cx-gather {message}",
    "cx-gather -p rename\\ {name}\\ to\\ other",
    "cx-gather --task feature {text} | cx-pack --tokens 6000",
    "cx-diff {commit}~1..{commit}",
    "cx-diff -p --check {commit}",
    "cx-diff -p {commit} | cx-refs -p --untouched --all",
    "cx-diff HEAD..{commit} | cx-refs -p --untouched",
]


@dataclass
class Answer:
    query: str
    stdout: str
    stderr: str
    exit_code: int


@dataclass
class Project:
    folder: Path
    index: Path

    def ask(self, query: str) -> Answer:
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", query],
            cwd=self.folder,
            env=os.environ | {"CX_INDEX_DIR": str(self.index), "CX_FORMAT": "json"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        # The stages of a pipeline write to stderr in any order.
        messages = sorted(done.stderr.splitlines()) if "|" in query else done.stderr.splitlines()
        return Answer(query, done.stdout, "\n".join(messages), done.returncode)

    def build_index(self) -> None:
        indexed = self.ask("cx-index .")
        if indexed.exit_code != 0:
            sys.exit(f"{self.folder}: {indexed.stderr}")


def draw_queries(project: Project, rounds: int) -> list[str]:
    draw = random.Random(0)
    listing = project.ask("cx-iface . --role definition --area source --kind function,method,class,struct,interface")
    definitions = [json.loads(line) for line in listing.stdout.split("\n") if line]
    commits = project.ask("git log -20 --no-merges --format='%h %s'").stdout.splitlines()
    queries = []
    for _ in range(rounds):
        for template in TEMPLATES:
            row = draw.choice(definitions)
            commit, _, message = draw.choice(commits).partition(" ")
            values = {
                "name": row["name"],
                "path": row["path"],
                "place": f"{row['path']}:{row['line']}",
                "text": row["text"],
                "commit": commit,
                "message": message,
            }
            queries.append(template.format_map({key: shlex.quote(value) for key, value in values.items()}))
    return queries


def lines_of(answer: Answer) -> list[str]:
    return [*answer.stdout.splitlines(), *answer.stderr.splitlines(), f"exit code {answer.exit_code}"]


def compare(project: Project, recorded: list[Answer]) -> int:
    """Returns how many answers differ."""
    differing = 0
    for old in recorded:
        new = project.ask(old.query)
        if new != old:
            differing += 1
            difference = list(difflib.unified_diff(lines_of(old), lines_of(new), n=0, lineterm=""))[2:]
            print(f"$ {old.query}", *difference[:SHOWN_LINES], sep="\n", flush=True)
    print(f"{project.folder}: {differing} of {len(recorded)} answers differ", flush=True)
    return differing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["record", "compare"])
    parser.add_argument("folder", type=Path, help="a git repository with some history")
    parser.add_argument("answers", type=Path, help="the file of queries and answers")
    parser.add_argument("--rounds", type=int, default=2, help="how often to fill in each kind of query")
    parser.add_argument("--only", action="append", default=[], metavar="TEXT", help="compare the queries with this")
    parser.add_argument("--index", type=Path, help="keep the index in this folder, for the next run")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        project = Project(args.folder, args.index or Path(temporary))
        project.build_index()
        if args.action == "record":
            answers = [project.ask(query) for query in draw_queries(project, args.rounds)]
            args.answers.write_text(json.dumps([asdict(answer) for answer in answers]))
            return 0
        recorded = [Answer(**answer) for answer in json.loads(args.answers.read_text())]
        chosen = [answer for answer in recorded if not args.only or any(text in answer.query for text in args.only)]
        return 1 if compare(project, chosen) else 0


if __name__ == "__main__":
    sys.exit(main())
