"""From a file to an account of its clusters, for the workbench and the command."""
