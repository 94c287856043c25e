MAX_DEPTH: int
WIN: int
