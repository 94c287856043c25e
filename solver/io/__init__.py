"""Text in and out: files, CSV, SVG and the terminal. It knows nothing of games."""
