"""The command line. Installed as `solver.cli`."""
