"""Fits what the methods ship with."""
