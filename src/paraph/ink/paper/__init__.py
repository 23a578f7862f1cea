"""Finds the ink in a scan, and leaves behind the paper, the light, the pen's width and the ruling.

`darkness` takes the paper away, `ridges` finds the middle of each stroke, `ruling` erases printed
lines, and `tracing` runs them in turn.
"""
