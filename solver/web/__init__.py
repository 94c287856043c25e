"""The pages that show games in a browser."""
