"""Helpers that know nothing of scaling."""
