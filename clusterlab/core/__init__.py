"""Numbers only: nothing here loads matplotlib or a widget."""
