"""Readers for public sets of real issues, each paired with the change that fixed it."""

import csv
import html
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Git = Callable[..., str]


@dataclass(frozen=True)
class Issue:
    """An issue and its fix, given as either `patch` or `fix`."""

    repo: str  # owner/name
    base: str  # the revision that the fix applies to
    text: str  # title, then body
    patch: str  # unified diff, tests last
    fix: str = ""  # the fixing commit, where the set has no diff


def files(git: Git, path: str, suffix: str) -> Iterator[tuple[str, str]]:
    """The name and text of each file under `path` whose name ends in `suffix`."""
    # Unlike ls-tree, this leaves out the blobs that a partial copy lacks.
    for line in git("rev-list", "--objects", "--missing=allow-any", path).splitlines():
        blob, _, name = line.partition(" ")
        if name.endswith(suffix):
            yield name, git("cat-file", "blob", blob)


def task(row: dict[str, Any]) -> Issue:
    """A row with SWE-bench's fields. Its hints (later comments) are left out."""
    patch = row["patch"].removesuffix("\n") + "\n" + row["test_patch"]
    return Issue(row["repo"], row["base_commit"], row["problem_statement"], patch)


def task_json(git: Git, path: str) -> Iterator[Issue]:
    return map(task, json.loads(git("show", path)))


def task_lines(git: Git, path: str) -> Iterator[Issue]:
    return (task(json.loads(line)) for line in git("show", path).split("\n") if line)


def task_csv(git: Git, path: str) -> Iterator[Issue]:
    text = git("show", path)
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    return map(task, csv.DictReader(io.StringIO(text, newline="")))


def task_folders(git: Git, path: str) -> Iterator[Issue]:
    return (task(json.loads(text)) for _, text in files(git, path, "/instance.json"))


def pull_texts(git: Git, path: str) -> Iterator[Issue]:
    """Maps owner__name-PULL to text. The fix is the commit whose subject names PULL."""
    for key, text in json.loads(git("show", path)).items():
        repo, pull = key.replace("__", "/").rsplit("-", 1)
        squashed = rf"[[:print:]]*\(#{pull}\)([[:cntrl:]]|$)"
        fix = f"HEAD^{{/^(Merge pull request #{pull} |{squashed})}}"
        yield Issue(repo, fix + "^", text, "", fix)


def libro(git: Git, path: str) -> Iterator[Issue]:
    """GitHub's GraphQL records of pull requests, with the issues they close as HTML."""
    for record in json.loads(git("show", path)):
        pull = record["repository"]["pullRequest"]
        issues = [e["node"] for e in pull["closingIssuesReferences"]["edges"]]
        if not issues or not pull["mergeCommit"]:
            continue
        # Of several rebased commits, the merge commit is only the last.
        merged = len(pull["mergeCommit"]["parents"]["nodes"]) > 1
        squashed = f"(#{pull['number']})" in pull["mergeCommit"]["message"]
        if merged or squashed or len(pull["commits"]["edges"]) == 1:
            body = html.unescape(re.sub(r"<[^>]*>", "", issues[0]["bodyHTML"]))
            repo = "/".join(pull["resourcePath"].split("/")[1:3])
            fix = pull["mergeCommit"]["oid"]
            yield Issue(repo, fix + "^", f"{issues[0]['title']}\n{body}", "", fix)


def denchmark(git: Git, path: str) -> Iterator[Issue]:
    """One file a bug, at owner+name/number.json, with markup tags in the text."""
    for name, record in files(git, path, ".json"):
        bug = json.loads(record)
        report, fix = bug["BR"]["BR_text"], bug["commit"]["commit_id"]
        text = f"{report['BRsummary']}\n{report['BRdescription'] or ''}"
        text = re.sub(r"</?denchmark-[^>]*>", "", text)
        yield Issue(name.split("/")[-2].replace("+", "/"), fix + "^", text, "", fix)


# Each takes a function that runs git in the set's repository, and COMMIT:PATH.
READERS: dict[str, Callable[[Git, str], Iterator[Issue]]] = {
    "task-json": task_json,
    "task-lines": task_lines,
    "task-csv": task_csv,
    "task-folders": task_folders,
    "pull-texts": pull_texts,
    "libro": libro,
    "denchmark": denchmark,
}
