"""Plots as plain data, and recipes that make them. Drawing is left to the window."""
