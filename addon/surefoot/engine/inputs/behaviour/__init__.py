"""The input source that lets a character decide for itself."""
