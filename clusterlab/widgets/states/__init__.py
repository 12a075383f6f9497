"""`State` and `Scene`, and the states that several widgets build on."""
