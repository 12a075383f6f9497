"""Pictures: `panels` are plain data, `layouts` fill them, and `drawing` uses matplotlib."""
