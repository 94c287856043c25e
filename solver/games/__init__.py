"""The games, and finding them and their engines by name."""
