"""From a source to stored, embedded passages."""
