"""Puts one rig's motion on another."""
