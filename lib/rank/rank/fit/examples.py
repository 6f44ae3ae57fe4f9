"""Chooses the examples of one repository, and the commits at which they are asked.

Indexing a tree costs far more than a query, so the examples of some months share the tree from before the first.
"""

import random
import re
from dataclasses import dataclass, field

from issue_sets import Issue
from patches import Edits, edits_of, moved_back
from repositories import Repository

MAX_ISSUES = 70
MAX_TREES = 5
COMMITS_PER_REPOSITORY = 40
# A tree serves the issues of this many seconds, and looks for examples in this many of the commits that follow it.
TREE_SECONDS = 270 * 24 * 3600
FOLLOWING_COMMITS = 150
MAX_FILES = 15
MIN_MESSAGE_WORDS = 4
# An example is asked on a tree only if that has this share of its edited lines.
MIN_KEPT_LINES = 0.7

# These change with everything, and nobody needs help to find them.
ROUTINE_FILE = re.compile(r"(^|/)(change(s|log)|history|news|release[-_]?notes)\b|[-.]lock\b|go\.sum", re.IGNORECASE)
ROUTINE_COMMIT = re.compile(r"\W*(bump|release|revert|merge|version|prepare|(chore|build)\(deps)", re.IGNORECASE)
TRAILER_OR_LINK = re.compile(r"\n[A-Z]\w*(-\w+)+: .*|https?://\S+|\(?#\d+\)?")


@dataclass
class Example:
    text: str
    edits: Edits
    is_issue: bool


@dataclass
class Tree:
    commit: str
    time: int
    examples: list[Example] = field(default_factory=list)


def example_at(repository: Repository, tree: Tree, issue: Issue, is_issue: bool) -> Example | None:
    edits = edits_of(issue.patch or repository.diff(issue.base, issue.fix))
    edits = {path: lines for path, lines in edits.items() if not ROUTINE_FILE.search(path)}
    if not 1 <= len(edits) <= MAX_FILES:
        return None
    moved = moved_back(repository, edits, issue.base, tree.commit)
    kept = sum(len(moved.get(path, [])) / len(lines) for path, lines in edits.items()) / len(edits)
    return Example(issue.text.replace("\0", ""), moved, is_issue) if kept >= MIN_KEPT_LINES else None


def tree_at(repository: Repository, revision: str) -> Tree | None:
    found = repository.git("log", "-1", "--format=%H %ct", revision, "--").split()
    return Tree(found[0], int(found[1])) if found else None


def trees_for_issues(repository: Repository, issues: list[Issue]) -> list[Tree]:
    unique = list({issue.text: issue for issue in issues}.values())
    drawn = random.Random(0).sample(unique, min(len(unique), MAX_ISSUES))
    dated = [(base, issue) for issue in drawn if (base := tree_at(repository, issue.base))]
    trees: list[Tree] = []
    for base, issue in sorted(dated, key=lambda pair: pair[0].time):
        recent = [tree for tree in trees if 0 < base.time - tree.time <= TREE_SECONDS or tree.commit == base.commit]
        for tree in [*recent, base]:
            if example := example_at(repository, tree, issue, is_issue=True):
                tree.examples.append(example)
                if tree is base:
                    trees.append(base)
                break
    fullest = sorted(trees, key=lambda tree: -len(tree.examples))[:MAX_TREES]
    return sorted(fullest, key=lambda tree: tree.time)


def add_commits(repository: Repository, tree: Tree, newest: str, count: int, used: set[str]) -> None:
    """Adds the messages of commits that followed the tree. `used` holds the messages that are examples already."""
    log = repository.git("log", "--no-merges", "--reverse", "-z", "--format=%H %B", f"{tree.commit}..{newest}", "--")
    wanted = len(tree.examples) + count
    for entry in log.split("\0")[:FOLLOWING_COMMITS]:
        commit, _, message = entry.partition(" ")
        text = TRAILER_OR_LINK.sub("", message).strip()
        if len(text.split()) < MIN_MESSAGE_WORDS or ROUTINE_COMMIT.match(text) or text in used:
            continue
        change = Issue(repository.name, f"{commit}^", text, "", commit)
        if example := example_at(repository, tree, change, is_issue=False):
            tree.examples.append(example)
            used.add(text)
        if len(tree.examples) >= wanted:
            break


def trees_of(repository: Repository, newest: str, issues: list[Issue]) -> list[Tree]:
    """The trees of a repository with their examples, oldest first."""
    trees = trees_for_issues(repository, issues)
    count = COMMITS_PER_REPOSITORY
    if not trees:
        trees = [tree for age in (400, 150) if (tree := tree_at(repository, f"{newest}~{age}"))]
        count *= 2
    used: set[str] = set()
    for tree in trees:
        add_commits(repository, tree, newest, count // len(trees), used)
    return trees
