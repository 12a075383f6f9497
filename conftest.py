import os

# Whether a progress bar appears depends on the machine's speed, and nbval compares outputs.
os.environ["TQDM_DISABLE"] = "1"
