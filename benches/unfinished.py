#!/usr/bin/env python3
"""Measures `cx-diff --check` on real commits: whole, and with one caller's edit left out.

The commits and the edits are chosen from the text alone, without cx. A commit counts if it removes a definition or
changes a function's parameters, and has a small edit that makes a caller follow. docs/measurements.md has the method.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

MAX_FILES = 30
MAX_EDIT_LINES = 5
MAX_COMMITS_READ = 4000

DEFINITIONS = {
    ".go": r"^(?:func (?:\([^)]*\) )?|type |const |var )(\w+)",
    ".py": r"^[ \t]*(?:async def|def|class) (\w+)",
    ".rs": r"^[ \t]*(?:pub(?:\(\w+\))? )?(?:(?:const|async|unsafe) )*(?:fn|struct|enum|trait|type) (\w+)",
    ".java": r"\b(?:class|interface|enum) (\w+)[^;\n]*\{$|^[ \t]*(?:public|protected|private|static) [^=(\n]* (\w+)\(",
    ".ts": r"^(?:export )?(?:async )?(?:function|class|interface|enum) (\w+)|^export (?:const|type) (\w+)"
    r"|^[ \t]+(?:(?:public|private|protected|static|async) )+(\w+)\(",
}
DEFINITIONS[".tsx"] = DEFINITIONS[".ts"]
HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
NOT_CODE = re.compile(r'''"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|//[^\n]*|/\*[\s\S]*?\*/|`[^`]*`''')
NOT_PYTHON = re.compile(r'''"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*''')


@dataclass
class Edit:
    """One hunk. `line` is the index of its first line in the new file."""

    path: str
    line: int
    old: list[str]
    new: list[str]
    name: str
    kind: str


def git(tree: Path, *args: str) -> str:
    return subprocess.run(["git", "-C", tree, *args], capture_output=True, check=True).stdout.decode(errors="replace")


def code_of(path: str, text: str) -> str:
    """The text with its comments and strings blanked, line for line."""
    pattern = NOT_PYTHON if path.endswith(".py") else NOT_CODE
    return pattern.sub(lambda found: "0" * (found[0][0] not in "/#") + "\n" * found[0].count("\n"), text)


def items_after(text: str, start: int) -> list[str] | None:
    """The comma-separated items in the brackets that open at `start`."""
    if text[start : start + 1] != "(":
        return None
    items, depth = [""], 0
    for at in range(start, len(text)):
        is_generic = text[at] == "<" and text[at - 1].isalnum() or text[at] == ">" and text[at - 1] not in "-= "
        depth += (text[at] in "([{" or is_generic and text[at] == "<") - (
            text[at] in ")]}" or is_generic and text[at] == ">"
        )
        if depth == 0:
            return [" ".join(item.split()) for item in items if item.strip()]
        if depth == 1 and text[at] == ",":
            items.append("")
        elif at > start:
            items[-1] += text[at]
    return None


def definitions(files: dict[str, str]) -> dict[str, set[tuple[str, ...] | None]]:
    """Each defined name with its lists of parameters, without the receiver."""
    found: dict[str, set[tuple[str, ...] | None]] = defaultdict(set)
    for path, code in files.items():
        for match in re.finditer(DEFINITIONS[Path(path).suffix], code, re.MULTILINE):
            items = None if "class " in match[0] else items_after(code, match.end(match.lastindex or 0))
            own = [item for item in items or [] if not re.fullmatch(r"(&|&mut |mut )?(self|cls)", item)]
            found[match[match.lastindex or 0]].add(None if items is None else tuple(own))
    return found


def arguments(name: str, code: str) -> list[str] | None:
    call = re.search(rf"\b{name}(?=\()", code)
    return items_after(code, call.end()) if call else None


def needed_because(name: str, old: str, new: str, params: tuple[str, ...], new_params: tuple[str, ...]) -> str | None:
    """Why the call in `old` no longer fits. A call that only passes a new optional argument needed no edit."""
    before, after = arguments(name, old), arguments(name, new)
    if before is None or after is None or before == after:
        return None
    required = [item for item in new_params if not re.search(r"=(?!>)|\?:|^\*|\.\.\.", item)]
    is_open = any(re.search(r"^\*\w|\.\.\.", item) for item in new_params)
    if len(before) != len(after) and (len(before) < len(required) or len(before) > len(new_params) and not is_open):
        return "count"
    same_count = len(params) == len(new_params) == len(before) == len(after)
    return (
        "type"
        if same_count and any(a != b and c != d for a, b, c, d in zip(params, new_params, before, after))
        else None
    )


def callers_edits(tree: Path, commit: str) -> list[Edit]:
    listing = git(tree, "diff-tree", "-r", "--name-status", "--no-renames", "--no-commit-id", commit).splitlines()
    status = {
        path: letter for letter, path in (line.split("\t") for line in listing) if Path(path).suffix in DEFINITIONS
    }
    if len(listing) > MAX_FILES or "M" not in status.values():
        return []
    old_text = {path: git(tree, "show", f"{commit}^:{path}") for path in status if status[path] != "A"}
    new_text = {path: git(tree, "show", f"{commit}:{path}") for path in status if status[path] != "D"}
    old_code, new_code = ({path: code_of(path, text) for path, text in side.items()} for side in (old_text, new_text))
    before, after = definitions(old_code), definitions(new_code)
    changed = {name for name in before if before[name] != after.get(name)}
    edits = []
    for path in sorted(old_text.keys() & new_text.keys()) if changed else []:
        for hunk in HUNK.finditer(git(tree, "diff", "-U0", f"{commit}^", commit, "--", path)):
            old_start, old_count, new_start, new_count = (int(number or 1) for number in hunk.groups())
            if not (1 <= old_count <= MAX_EDIT_LINES and 1 <= new_count <= MAX_EDIT_LINES):
                continue
            old_lines, new_lines = (
                slice(old_start - 1, old_start - 1 + old_count),
                slice(new_start - 1, new_start - 1 + new_count),
            )
            old, new = (
                "\n".join(old_code[path].split("\n")[old_lines]),
                "\n".join(new_code[path].split("\n")[new_lines]),
            )
            keeps_syntax = all(
                old.count(a) - old.count(b) == new.count(a) - new.count(b) for a, b in ("()", "{}", "[]")
            )
            for name in (
                sorted(changed & set(re.findall(r"\w+", old))) if keeps_syntax and not definitions({path: old}) else []
            ):
                kind = why_needed(name, path, old, new, before[name], after.get(name))
                if kind:
                    lines = old_text[path].split("\n")[old_lines], new_text[path].split("\n")[new_lines]
                    edits.append(Edit(path, new_start - 1, *lines, name, kind))
    return edits


def why_needed(
    name: str,
    path: str,
    old: str,
    new: str,
    before: set[tuple[str, ...] | None],
    after: set[tuple[str, ...] | None] | None,
) -> str | None:
    if after is None:
        is_function = None not in before
        is_used = re.search(rf"\b{name}\(" if is_function else rf"\b{name}\b", old)
        return "removed" if is_used and not re.search(rf"\b{name}\b", new) else None
    (params, *others), (new_params, *new_others) = before, after
    if others or new_others or params is None or new_params is None:
        return None
    kind = needed_because(name, old, new, params, new_params)
    return None if kind == "type" and path.endswith(".py") else kind


def cases(tree: Path, count: int) -> Iterator[tuple[str, Edit]]:
    """The newest commits that count, each with one edit drawn at random."""
    for commit in git(tree, "rev-list", "--no-merges", "--min-parents=1", f"-{MAX_COMMITS_READ}", "HEAD").split():
        try:
            edits = callers_edits(tree, commit)
        except subprocess.CalledProcessError:
            continue  # A partial clone lacks one of its files.
        if edits:
            yield commit, random.Random(commit).choice(edits)
            count -= 1
        if count == 0:
            return


def check_out(tree: Path, commit: str) -> None:
    """A filtered clone lacks its largest files. git writes all the others, and those must not look deleted."""
    subprocess.run(["git", "-C", tree, "checkout", "--quiet", "--force", commit], capture_output=True, check=False)
    if git(tree, "rev-parse", "HEAD").strip() != commit:
        raise SystemExit(f"cannot check out {commit}")
    git(tree, "update-index", "--skip-worktree", "--", *git(tree, "ls-files", "--deleted").splitlines())


def check(tree: Path) -> list[dict[str, str]]:
    done = subprocess.run(
        ["cx-diff", "--check", "HEAD^", "--format", "json"], cwd=tree, capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 1):
        raise SystemExit(f"cx-diff --check failed with {done.returncode}: {done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def is_caught(tree: Path, edit: Edit) -> bool:
    """Whether one of the lines that are put back is listed."""
    file = tree / edit.path
    whole = file.read_bytes()
    lines = whole.decode(errors="replace").split("\n")
    lines[edit.line : edit.line + len(edit.new)] = edit.old
    file.write_bytes("\n".join(lines).encode())
    left = check(tree)
    file.write_bytes(whole)
    return any(row["path"] == edit.path and 0 < int(row["line"]) - edit.line <= len(edit.old) for row in left)


def measure(repository: Path, count: int, verbose: bool) -> Counter[str]:
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        git(tree, "clone", "--quiet", "--shared", "--no-checkout", str(repository.resolve()), ".")
        for commit, edit in cases(tree, count):
            check_out(tree, commit)
            left, caught = check(tree), int(is_caught(tree, edit))
            totals.update(
                {"commits": 1, "silent": int(not left), "caught": caught, edit.kind: 1, f"{edit.kind} caught": caught}
            )
            if verbose and not caught:
                print(
                    f"  missed {commit[:10]} {edit.path}:{edit.line + 1} {edit.name} ({edit.kind}): {edit.old[0].strip()}"
                )
            for row in left[:3] if verbose else []:
                print(
                    f"  listed {commit[:10]} {row['path']}:{row['line']} of {len(left)}, {row['why']}: {row['text'][:120]}"
                )
    return totals


def summary(totals: Counter[str]) -> str:
    kinds = ", ".join(f"{kind} {totals[f'{kind} caught']} of {totals[kind]}" for kind in ("removed", "count", "type"))
    return f"{totals['commits']} commits, {totals['silent']} silent, {totals['caught']} caught ({kinds})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY", help="a clone; it is only read")
    parser.add_argument("--commits", type=int, default=20, help="of each repository")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses, and what whole commits leave")
    args = parser.parse_args()
    totals: Counter[str] = Counter()
    for repository in args.repositories:
        own = measure(repository, args.commits, args.verbose)
        print(f"{repository}: {summary(own)}", flush=True)
        totals += own
    print(f"all: {summary(totals)}")


if __name__ == "__main__":
    main()
