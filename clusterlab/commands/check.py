"""`clusterlab check`: is this machine ready for the course? Each check returns its remedy, if any."""

import argparse
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import psutil
from jupyter_client.manager import start_new_kernel
from jupyter_core.paths import jupyter_path
from packaging.requirements import Requirement

from clusterlab.shell import command, own_command

EXTENSIONS = {"anywidget": "anywidget", "@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets"}
SERVERS = ("jupyter-lab", "jupyterlab", "jupyterhub-singleuser")
TRIAL = "import clusterlab as cl; cl.explore(cl.datasets.trilobites())"
SAME_ENVIRONMENT = f"import sys; assert sys.prefix == {sys.prefix!r}"


def pip_install(*words: str, python: str = sys.executable) -> str:
    return command(python, "-m", "pip", "install", *words)


def versions() -> str:
    wanted = [Requirement(line) for line in metadata.requires("clusterlab") or ()]
    unmet = [str(need) for need in wanted if not need.marker and not _installed(need)]
    return f"Some are missing or too old. Run: {pip_install(*unmet)}" if unmet else ""


def _installed(need: Requirement) -> bool:
    try:
        return need.specifier.contains(metadata.version(need.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


def kernel() -> str:
    try:
        failure, elsewhere = _failures(TRIAL, SAME_ENVIRONMENT)
    except (OSError, RuntimeError, KeyError) as error:
        failure = elsewhere = repr(error)
    if not failure:
        return ""
    if elsewhere:
        remedy = command(sys.executable, "-m", "ipykernel", "install", "--sys-prefix")
        return f"The python3 kernel is not this Python, and fails ({failure}). Run: {remedy}"
    remedy = pip_install("--upgrade", "anywidget", "ipywidgets", "traitlets")
    return (
        f"The kernel is the right one, but the explorer fails in it ({failure}). "
        f"Install clusterlab in a new environment, or try: {remedy}"
    )


def _failures(*cells: str) -> list[str]:
    """Run each in one new kernel. A cell that works gives an empty text."""
    manager, client = start_new_kernel(kernel_name="python3", stderr=subprocess.DEVNULL)
    try:
        replies = [
            client.execute(cell, silent=True, stop_on_error=False, reply=True, timeout=120)
            for cell in cells
        ]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    outcomes = [reply["content"] for reply in replies]
    return [f"{each['ename']}: {each['evalue']}" if "ename" in each else "" for each in outcomes]


def extensions() -> str:
    folders = jupyter_path("labextensions")
    absent = [
        package
        for name, package in EXTENSIONS.items()
        if not any(Path(folder, name, "package.json").exists() for folder in folders)
    ]
    if absent:
        remedy = pip_install("--force-reinstall", "--no-deps", *absent)
        return f"JupyterLab cannot find them. Run: {remedy}"
    return ""


def server() -> str:
    """From inside a running JupyterLab, which may belong to another environment than its kernel."""
    for process in psutil.Process().parents():
        try:
            words, environment = process.cmdline()[:3], process.environ()
        except psutil.Error:
            continue
        if any(Path(word).stem in SERVERS for word in words[1:]):
            # On macOS the command line has the framework's Python, and this the environment's.
            python = environment.get("__PYVENV_LAUNCHER__", words[0])
            trial = [python, "-c", "import anywidget, jupyterlab_widgets"]
            if subprocess.run(trial, capture_output=True).returncode == 0:
                return ""
            remedy = pip_install("anywidget", "jupyterlab_widgets", python=python)
            return f"It lacks the widget extensions. Run this, then restart it: {remedy}"
    return ""


def main(arguments: list[str]) -> None:
    argparse.ArgumentParser(
        "clusterlab check", description="Say whether this machine is ready."
    ).parse_args(arguments)
    print(f"clusterlab {metadata.version('clusterlab')}, Python {sys.version.split()[0]}")
    checks = {
        "package versions": versions,
        "a kernel runs the explorer": kernel,
        "widget extensions": extensions,
        "the JupyterLab that this runs in, if any": server,
    }
    ready = True
    for name, check in checks.items():
        remedy = check()
        print(f"FIX  {name}. {remedy}" if remedy else f"ok   {name}", flush=True)
        if remedy:
            ready = False
    if not ready:
        sys.exit("Not ready. Make the fixes above, and check again.")
    print(f"Ready. Start the course with: {own_command()}")
