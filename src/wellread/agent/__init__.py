"""The question loop."""
