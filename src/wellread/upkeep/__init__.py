"""What the agent does of its own accord: it keeps sources fresh, fills gaps and learns."""
