import os

# Whether a progress bar appears depends on the machine's speed, and nbval compares outputs.
os.environ["TQDM_DISABLE"] = "1"

# The tests run on every core already. Workers and kernels inherit these before they load NumPy.
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")


def pytest_collectstart(collector):
    """nbval skips images, whose bytes differ between machines, but not one inside a check's HTML."""
    if hasattr(collector, "sanitize_patterns"):
        collector.sanitize_patterns[r"base64,[^\"]+"] = "base64,"
