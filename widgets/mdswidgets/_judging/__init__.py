"""The widgets that show how far a map can be trusted."""
