"""Each contender, as a program for its own environment."""
