"""Turns a trace into poses."""
