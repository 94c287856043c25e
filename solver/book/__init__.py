"""Building Catchup's opening book, and comparing it with games that were played."""
