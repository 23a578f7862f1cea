"""Tells a copy of a recording, however it was edited, from a second signing.

An edit changes the outline and the pace, but a third of a second of the copy is still a linear map
of the original. No hand repeats itself so closely. `following` lays a query along an original, and
`movement` and `path` fit it window by window. `fingerprints` catch copies that noise has hidden.
"""
