"""Takes, skills, the jump, state machines and the tick loop."""
