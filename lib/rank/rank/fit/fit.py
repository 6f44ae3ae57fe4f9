#!/usr/bin/env python3
"""Fits the models of cx-gather to the sources in sources.toml, and writes them to ../data. `make fit` runs it."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from measure import Table, measure
from prepare import prepare
from train import fit

DATA = Path(__file__).resolve().parent.with_name("data")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built lib/rank/locate/examples/features.rs")
    parser.add_argument("mirrors", type=Path, help="a folder for the repositories, each as owner+name")
    parser.add_argument("work", type=Path, help="a folder for the indexed trees, which later runs use again")
    args = parser.parse_args()

    files = prepare(args.mirrors.resolve(), args.work.resolve())
    with ProcessPoolExecutor() as pool:
        measured = list(pool.map(measure, files, repeat(args.program.resolve())))
    for model, first in measured[0].items():
        table = Table(first.names, [group for tables in measured for group in tables[model].groups])
        issues = sum(group.is_issue for group in table.groups)
        print(f"{model}: {len(table.groups)} lists of candidates, {issues} of them for issues")
        (DATA / f"{model}.json").write_text(fit(table))


if __name__ == "__main__":
    main()
