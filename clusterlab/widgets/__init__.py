"""Live views. Python computes; the browser draws, and reports gestures."""
