"""The widgets of scaling by stress."""
