"""The look of our own figures, for those that a lesson draws with pyplot."""

from clusterlab.plots.palette import LIGHT

SETTINGS = {
    "axes.prop_cycle": f"cycler(color={list(LIGHT)})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "legend.frameon": False,
}
KERNEL_ARGUMENTS = [f"--InlineBackend.rc={name}={value}" for name, value in SETTINGS.items()]
