"""What to draw (panels and their geometry), and drawing it with matplotlib."""
