"""From a file to its tree, its first answer and its report: python -m benchmarks.workbench"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import clusterlab as cl
from benchmarks.linkage import seconds


def three_groups(specimens: int, variables: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    centres = 8 / np.sqrt(variables) * random.normal(size=(3, variables))
    values = random.normal(size=(specimens, variables)) + centres[np.arange(specimens) % 3]
    return pd.DataFrame(values.round(3)).add_prefix("v").rename(index="s{}".format)


def main() -> None:
    wide, small = three_groups(500, 50), three_groups(150, 4)
    text = wide.to_csv()
    tree = seconds(lambda: cl.workbench(text)) / seconds(lambda: cl.explore(cl.read_table(text)))
    answer = seconds(lambda: cl.workbench(text).groups) / seconds(lambda: cl.assess(wide))
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        report = seconds(lambda: cl.workbench(small.to_csv()).save(page, overwrite=True))
    print(f"500 × 50: the tree takes {tree:.1f} times reading the file into an explorer")
    print(f"500 × 50: the first answer takes {answer:.1f} times assess")
    print(f"150 × 4: a report takes {report / seconds(lambda: cl.assess(small)):.1f} times assess")
    very_wide()


def very_wide() -> None:
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 20_000)).round(3))
    shifts = np.random.default_rng(2).normal(size=(3, 20_000)).round(3)[np.arange(60) % 3]
    for name, table in {"no clusters": noise, "three clusters": (noise + shifts).round(3)}.items():
        with tempfile.TemporaryDirectory() as folder:
            file, page = Path(folder, "wide.csv"), Path(folder, "report.html")
            table.add_prefix("g").add_prefix("s", axis=0).to_csv(file)
            ratio = seconds(partial(first_answer, file)) / seconds(partial(pd.read_csv, file))
            cl.workbench(file).save(page)
            print(f"60 × 20,000, {name}: the first answer takes {ratio:.1f} times pandas.read_csv,")
            print(f"  and the report is {page.stat().st_size / 1e6:.1f} MB")


def first_answer(file: Path) -> pd.Series:
    return cl.workbench(file).groups


if __name__ == "__main__":
    main()
