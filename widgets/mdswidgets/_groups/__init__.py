"""Tests of whether groups differ."""
