"""The triangles that characters stand on and run into."""
