"""What every widget is: an immutable state, its scene, and the class that shows it."""
