"""The JavaScript that draws any scene, and getting it and the scenes to the browser."""
