"""The engine behind every method that minimises stress."""
