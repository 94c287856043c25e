"""The one grammar for typed move lists, pasted tables and PGN.

`tokens` reads the words. `lines` and `neighbours` tell what each line is. `games` gathers the
lines into a `block` under each heading, where `layout` may find several games, and `movetext`
reads the turns of each.
"""
