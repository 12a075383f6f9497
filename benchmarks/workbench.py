"""From a file to its tree, its first answer and its report: python -m benchmarks.workbench"""

import tempfile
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


if __name__ == "__main__":
    main()
