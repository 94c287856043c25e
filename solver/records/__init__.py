"""Game records, and a reader or writer for each format."""
