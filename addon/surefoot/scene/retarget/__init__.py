"""Puts one armature's actions on another."""
