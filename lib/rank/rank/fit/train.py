"""Fits gradient-boosted trees with LightGBM, and writes them as `src/trees.rs` reads them."""

import json
import math
import zlib
from typing import Any

import lightgbm
import numpy as np
from measure import Group, Table
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

SETTINGS: dict[str, Any] = {
    "objective": "lambdarank",
    "lambdarank_truncation_level": 12,
    "learning_rate": 0.06,
    "num_leaves": 24,
    "min_data_in_leaf": 50,
    "feature_fraction": 0.2,
    "lambda_l2": 20.0,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 0,
    "verbose": -1,
}
TREES = 300
# An issue is written before the fix, as a user's task is, so it counts more than a commit's message.
ISSUE_WEIGHT = 5.0
# One repository in this many is left out of a first fit, to calibrate the probabilities and to score the model.
LEFT_OUT = 4

# The starts of the names of the features that may only count against a candidate, and of those that may only count
# for it. Without this a model learns that some rare evidence does harm.
FALLING = ("file.rank", "file.gap", "block.text_rank", "block.namesakes")
RISING = (
    *("whole.", "chunk.", "text."),
    *(f"search.{name}" for name in ("words", "twin", "name", "path", "symbol", "mention", "quote", "precedent")),
    *(
        f"file.{name}"
        for name in ("top", "title", "name", "module", "defines", "uses", "called", "frame", "code_lines")
    ),
    *(f"file.{name}" for name in ("cochange", "companion", "user", "definer", "tested", "chunk_vector")),
    *(f"file.{name}" for name in ("activity", "change_rate", "fixes")),
    *(f"block.{name}" for name in ("text", "title", "rare", "chunk", "name", "owner", "uses_named", "called", "best")),
    *(f"block.{name}" for name in ("frame", "cited", "code_lines", "in_commits", "terms")),
)


def weight_of(group: Group) -> float:
    """A change of many places says less about each."""
    return (ISSUE_WEIGHT if group.is_issue else 1.0) / math.sqrt(max(int(group.labels.sum()), 1))


def boost(groups: list[Group], names: list[str]) -> lightgbm.Booster:
    groups = [group for group in groups if group.labels.any()]
    data = lightgbm.Dataset(
        np.concatenate([group.rows for group in groups]),
        np.concatenate([group.labels for group in groups]),
        weight=np.concatenate([np.full(len(group.labels), weight_of(group)) for group in groups]),
        group=[len(group.labels) for group in groups],
    )
    directions = [-1 if name.startswith(FALLING) else int(name.startswith(RISING)) for name in names]
    return lightgbm.train(SETTINGS | {"monotone_constraints": directions}, data, TREES)


def scores_of(model: lightgbm.Booster, groups: list[Group]) -> list[Numbers]:
    scores = np.asarray(model.predict(np.concatenate([group.rows for group in groups]), raw_score=True))
    return np.split(scores, np.cumsum([len(group.labels) for group in groups])[:-1])


def calibrate(scores: list[Numbers], groups: list[Group]) -> dict[str, float]:
    """Logistic regression on a candidate's score and its share of its group's odds, by Newton's method."""
    inputs = np.concatenate([np.c_[own, own - np.logaddexp.reduce(own), np.ones(len(own))] for own in scores])
    labels = np.concatenate([group.labels for group in groups])
    weights = np.zeros(3)
    for _ in range(25):
        predicted = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T @ (inputs * (predicted * (1 - predicted))[:, None])
        weights += np.linalg.solve(curvature, inputs.T @ (labels - predicted))
    return {name: round(float(weight), 4) for name, weight in zip(("score", "share", "bias"), weights, strict=True)}


def report(scores: list[Numbers], groups: list[Group]) -> str:
    lines = []
    for is_issue, label in ((True, "issues"), (False, "commits")):
        ranked = [
            it.labels[np.argsort(-own)] for own, it in zip(scores, groups, strict=True) if it.is_issue == is_issue
        ]
        hits = (f"in the first {depth}: {np.mean([row[:depth].any() for row in ranked]):.3f}" for depth in (1, 3, 10))
        lines += [f"  {len(ranked)} lists of {label} have a right one {', '.join(hits)}"] if ranked else []
    return "\n".join(lines)


def flatten(root: dict[str, Any]) -> dict[str, list[Any]]:
    splits: list[Any] = []
    leaves: list[float] = []

    def add(node: dict[str, Any]) -> int:
        if "leaf_value" in node:
            leaves.append(round(node["leaf_value"], 4))
            return ~(len(leaves) - 1)
        position = len(splits)
        splits.append([node["split_feature"], float(f"{node['threshold']:.5g}")])
        splits[position] += [add(node["left_child"]), add(node["right_child"])]
        return position

    add(root)
    return {"splits": splits, "leaves": leaves}


def fit(table: Table) -> str:
    """The text of a model's file, with a line for each tree."""
    is_left_out = {it.repository: zlib.crc32(it.repository.encode()) % LEFT_OUT == 0 for it in table.groups}
    left_out = [group for group in table.groups if is_left_out[group.repository]]
    others = [group for group in table.groups if not is_left_out[group.repository]]
    scores = scores_of(boost(others, table.names), left_out)
    print(f"On the {sum(is_left_out.values())} repositories that were left out:\n{report(scores, left_out)}")

    fitted = boost(table.groups, table.names).dump_model()["tree_info"]
    trees = [flatten(tree["tree_structure"]) for tree in fitted]
    lines = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in trees if tree["splits"])
    features, calibration = json.dumps(table.names), json.dumps(calibrate(scores, left_out))
    return f'{{"features": {features},\n"calibration": {calibration},\n"trees": [\n{lines}\n]}}\n'
