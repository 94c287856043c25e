"""The studies behind results/README.md. They use the public API alone, and are not installed."""
