"""The board in a browser: its server, the one-file report, and in static/ their pages."""
