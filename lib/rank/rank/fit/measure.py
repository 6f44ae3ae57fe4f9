"""Has cx measure the candidates of each example, and labels them."""

import json
import random
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# These shares of the examples are measured as if the workspace had no model, or no history.
WITHOUT_MODEL = 0.08
WITHOUT_HISTORY = 0.12


@dataclass
class Group:
    """The candidates of one query: its files, or the blocks of one of the files that it changed."""

    repository: str
    is_issue: bool
    rows: NDArray[np.float32]
    labels: NDArray[np.bool_]


@dataclass
class Table:
    names: list[str]
    groups: list[Group] = field(default_factory=list)


def measure(examples_file: Path, program: Path) -> dict[str, Table]:
    """The tables `files` and `blocks` for the examples of one tree."""
    examples = json.loads(examples_file.read_text())
    tasks = []
    for example in examples:
        draw = random.Random(example["text"])
        has_model, has_history = (draw.random() >= share for share in (WITHOUT_MODEL, WITHOUT_HISTORY))
        paths = list(example["edits"])
        tasks.append({"text": example["text"], "paths": paths, "has_model": has_model, "has_history": has_history})
    tree = examples_file.with_suffix("")
    done = subprocess.run([program], cwd=tree, input=json.dumps(tasks).encode(), stdout=subprocess.PIPE, check=True)
    names, *answers = map(json.loads, done.stdout.splitlines())

    tables = {model: Table(names[model]) for model in ("files", "blocks")}
    for example, answer in zip(examples, answers, strict=True):
        labelled = [("files", [(row, path in example["edits"]) for path, row in answer["files"]])]
        for path, blocks in answer["blocks"].items():
            lines = example["edits"][path]
            labelled.append(("blocks", [(row, any(a <= line <= b for line in lines)) for (a, b), row in blocks]))
        for model, candidates in labelled:
            if candidates:
                rows = np.array([row for row, _ in candidates], dtype=np.float32)
                labels = np.array([label for _, label in candidates])
                tables[model].groups.append(Group(tree.parent.name, example["is_issue"], rows, labels))
    return tables
