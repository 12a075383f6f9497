"""The three algorithms, on numpy alone and written to be read. Lesson 12 walks through them."""
