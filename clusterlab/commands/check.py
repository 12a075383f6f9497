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

PIP = f'"{sys.executable}" -m pip install'
EXTENSIONS = {"anywidget": "anywidget", "@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets"}
SERVERS = ("jupyter-lab", "jupyterlab", "jupyterhub-singleuser")
TRIAL = "import clusterlab as cl; cl.explore(cl.datasets.trilobites())"


def versions() -> str:
    wanted = [Requirement(line) for line in metadata.requires("clusterlab") or ()]
    unmet = [f'"{need}"' for need in wanted if not need.marker and not _installed(need)]
    return f"Some are missing or too old. Run: {PIP} {' '.join(unmet)}" if unmet else ""


def _installed(need: Requirement) -> bool:
    try:
        return need.specifier.contains(metadata.version(need.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


def kernel() -> str:
    try:
        manager, client = start_new_kernel(kernel_name="python3", stderr=subprocess.DEVNULL)
        try:
            reply = client.execute(TRIAL, silent=True, reply=True, timeout=120)["content"]
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
    except (OSError, RuntimeError, KeyError) as error:
        reply = {"status": "error", "evalue": str(error)}
    remedy = f'"{sys.executable}" -m ipykernel install --sys-prefix'
    if reply["status"] == "ok":
        return ""
    return f"The python3 kernel cannot run a lesson ({reply['evalue']}). Run: {remedy}"


def extensions() -> str:
    absent = []
    for name, package in EXTENSIONS.items():
        if not any(
            Path(each, name, "package.json").exists() for each in jupyter_path("labextensions")
        ):
            absent.append(package)
    if absent:
        return f"JupyterLab cannot find them. Run: {PIP} --force-reinstall --no-deps {' '.join(absent)}"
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
            remedy = f'"{python}" -m pip install anywidget jupyterlab_widgets'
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
        ready &= not remedy
    if not ready:
        sys.exit("Not ready. Make the fixes above, and check again.")
    print("Ready. Start the course with: clusterlab")
