"""The matcher for scans: local shapes of ink under elastic matching.

`patches` describes the ink around each point, `matching` pairs the points of two signatures, and
`evidence` measures what differs.
"""
