"""Plans: written by a model or a user, checked, and then followed."""
