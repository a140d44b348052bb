"""What every widget is made of: base classes, scene types and drawing helpers."""
