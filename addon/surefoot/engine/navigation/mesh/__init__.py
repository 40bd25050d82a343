"""Builds a navmesh in tiles: triangles, voxels, walkable cells, outlines, convex polygons."""
