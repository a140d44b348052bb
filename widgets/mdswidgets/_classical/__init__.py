"""The widgets of classical scaling."""
