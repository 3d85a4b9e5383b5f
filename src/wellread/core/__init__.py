"""The types, events, errors and settings that every layer shares."""
