"""The one grammar for typed move lists, pasted tables and PGN.

`tokens` reads the words. `lines` and `line_context` classify each line. `splitting` gathers the
lines under each heading into a `block`, in which `game_starts` may find several games.
`movetext` reads the turns of each game.
"""
