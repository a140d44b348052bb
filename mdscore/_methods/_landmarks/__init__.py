"""The parts of landmark scaling."""
