"""Plumbing that knows nothing of signatures: files, arrays, caches, compiling and parallel work."""
