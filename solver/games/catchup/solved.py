"""What is proven of the games that no search of a few minutes can solve."""

SOLVED = {
    "catchup:size=4,rules=standard": "The proof in the project's results/proofs/catchup-4 shows "
    "that White wins with perfect play, by d4."
}
"""By the game's spec."""
