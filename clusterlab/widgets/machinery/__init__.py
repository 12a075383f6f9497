"""What the widgets share, and the browser's half of them."""
