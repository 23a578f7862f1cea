"""The method `default` for scans: local shapes of ink under elastic matching.

`patches` describes the ink around each point, `matching` pairs the points of two signatures,
`evidence` measures a query against references, and `model` holds all that was learned.
"""
