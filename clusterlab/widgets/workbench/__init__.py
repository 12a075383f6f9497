"""The workbench: a learner's own table, from file to report, with no code."""
