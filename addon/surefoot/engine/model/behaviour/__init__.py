"""The settings of behaviours: senses, and graphs of nodes."""
