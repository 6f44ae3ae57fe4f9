"""The lines that a change edits, and where those lines were at an earlier commit."""

import re

from repositories import Repository

# The edited lines of each file.
Edits = dict[str, list[int]]

HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
# A line in a longer stretch of new text has no place in the earlier version.
MAX_REWRITTEN_LINES = 20


def by_file(patch: str) -> dict[str, list[str]]:
    """The lines of the patch for each file that was there before it."""
    files = {}
    for section in re.split(r"^diff --git .*\n", patch, flags=re.MULTILINE):
        if found := re.search(r"^--- a/(.*?)\s*\n\+\+\+ b/.*\n", section, re.MULTILINE):
            files[found[1]] = section[found.end() :].split("\n")
    return files


def ranges_of(header: re.Match[str]) -> tuple[range, range]:
    """The old and the new lines of a hunk. An empty range starts at the line after the gap."""

    def lines(start: str, count: str | None) -> range:
        first = int(start) + (count == "0")
        return range(first, first + int(count or 1))

    return lines(header[1], header[2]), lines(header[3], header[4])


def edits_of(patch: str) -> Edits:
    """Each line that the patch rewrites, and the line above each insertion."""
    edits: Edits = {}
    for path, rows in by_file(patch).items():
        line, previous = 0, ""
        for row in rows:
            mark = row[:1]
            if header := HUNK.match(row):
                line = ranges_of(header)[0].start
            elif mark == "-":
                edits.setdefault(path, []).append(line)
            elif mark == "+" and previous not in ("-", "+"):
                edits.setdefault(path, []).append(max(line - 1, 1))
            line += mark in ("-", " ")
            previous = mark
    return edits


def moved_back(repository: Repository, edits: Edits, base: str, earlier: str) -> Edits:
    """Edits of `base` as lines of `earlier`, without those of code that was written between the two."""
    kept = repository.git("--literal-pathspecs", "ls-tree", "--name-only", earlier, "--", *edits).splitlines()
    drift = by_file(repository.diff(earlier, base, *edits))
    moved: Edits = {}
    for path in set(kept) & set(edits):
        hunks = [ranges_of(header) for row in drift.get(path, []) if (header := HUNK.match(row))]
        for line in edits[path]:
            rewritten = [(old, new) for old, new in hunks if line in new]
            if not rewritten:
                shift = sum(len(old) - len(new) for old, new in hunks if new.stop <= line)
                moved.setdefault(path, []).append(line + shift)
            elif rewritten[0][0] and len(rewritten[0][1]) <= MAX_REWRITTEN_LINES:
                moved.setdefault(path, []).append(rewritten[0][0].start)
    return moved
