"""Geometry and rules of the game."""
