"""Run the lessons and store their outputs: python scripts/refresh_notebooks.py [NOTEBOOK ...]"""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, record_timing=False, store_widget_state=False).execute()
    notebook.metadata = {
        "kernelspec": notebook.metadata.kernelspec,
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    nbformat.write(notebook, path)


if __name__ == "__main__":
    os.environ["CLUSTERLAB_STILLS"] = "1"  # widgets store a picture, not a live view
    os.environ["TQDM_DISABLE"] = "1"
    for notebook_path in [Path(name) for name in sys.argv[1:]] or sorted(NOTEBOOKS.glob("*.ipynb")):
        refresh(notebook_path)
        print("refreshed", notebook_path.name)
