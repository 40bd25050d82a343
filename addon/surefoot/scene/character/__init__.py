"""Sets characters up, and reads them into engine values."""
