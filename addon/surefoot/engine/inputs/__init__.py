"""Input sources, which tell an agent what to do."""
