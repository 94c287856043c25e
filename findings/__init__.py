"""The studies behind results/README.md. They use the public API and solver.stats alone."""
