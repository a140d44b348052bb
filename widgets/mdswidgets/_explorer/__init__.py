"""The Explorer, for a reader's own table."""
