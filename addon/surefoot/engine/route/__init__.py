"""Paths: the line to follow, the marks on it, and the speeds that meet them."""
