"""Scripts that fit and measure the game review."""
