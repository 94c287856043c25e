"""Players written in Python. Each runs in a process of its own, so it can harm only itself."""
