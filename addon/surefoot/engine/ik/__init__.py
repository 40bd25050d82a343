"""Inverse kinematics: the solvers, and how they reach the bones of a rig."""
