"""A kinematic capsule that walks and flies through a world of triangles."""
