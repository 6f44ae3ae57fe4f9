"""Turns the list of sources into indexed trees, each with a file of its examples beside it."""

import json
import shutil
import tomllib
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from itertools import repeat
from pathlib import Path
from typing import Any

from examples import trees_of
from issue_sets import READERS, Issue
from repositories import Repository

SOURCES = Path(__file__).with_name("sources.toml")


def issues_by_repository(sources: dict[str, Any], mirrors: Path) -> dict[str, list[Issue]]:
    """The keys are in lower case, since the sets spell names in any case."""
    issues = defaultdict(list)
    for source in sources["issue_sets"]:
        git = Repository.get(source["repo"], mirrors).git
        for issue in READERS[source["format"]](git, f"{source['commit']}:{source['path']}"):
            name = issue.repo.lower()
            issues[sources["former_names"].get(name, name)].append(issue)
    return issues


def prepare_repository(name: str, newest: str, issues: list[Issue], mirrors: Path, folder: Path) -> str:
    repository = Repository.get(name, mirrors)
    # Without the file that marks it as done, what the folder holds is left from a run that was cut off.
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    trees = trees_of(repository, newest, issues)
    earlier = None
    for number, tree in enumerate(trees):
        repository.check_out(tree.commit, folder / str(number), earlier)
        earlier = folder / str(number)
        earlier.with_suffix(".json").write_text(json.dumps([asdict(example) for example in tree.examples]))
    (folder / "done").touch()
    return f"{name}: {sum(len(tree.examples) for tree in trees)} examples on {len(trees)} trees"


def prepare(mirrors: Path, work: Path) -> list[Path]:
    """Returns the files of examples. Repositories that an earlier run has prepared are kept."""
    sources = tomllib.loads(SOURCES.read_text())
    folders = {name: work / name.replace("/", "+") for name in sources["repositories"]}
    if names := [name for name, folder in folders.items() if not (folder / "done").exists()]:
        issues = issues_by_repository(sources, mirrors)
        newest = [sources["repositories"][name] for name in names]
        own_issues = [issues[name.lower()] for name in names]
        with ProcessPoolExecutor() as pool:
            for line in pool.map(
                prepare_repository, names, newest, own_issues, repeat(mirrors), map(folders.get, names)
            ):
                print(line, flush=True)
    return [path for folder in folders.values() for path in sorted(folder.glob("*.json"))]
