"""What is asked of a table after many fits."""
