"""The widgets of curved spaces and surfaces."""
