"""Arithmetic, dates, units and Python."""
