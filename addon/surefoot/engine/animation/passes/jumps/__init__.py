"""Gives jumps their weight: the centre of mass flies on the arc, and the legs launch and stop it."""
