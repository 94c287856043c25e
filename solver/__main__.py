"""`python -m solver` is the `solver` command."""

from runpy import run_module

if __name__ == "__main__":
    run_module("solver.cli.main", run_name="__main__")
