"""The simulator: agents, their skills, machines and jumps. It touches no bones."""
