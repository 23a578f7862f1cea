"""The matcher for pen signatures: a learned descriptor under DTW.

`descriptor` describes each moment of a signature, `aligning` and `blending` lay a query along the
references, and `evidence` measures what differs.
"""
