"""Synthetic signers, and what devices and scanners do to signatures."""
