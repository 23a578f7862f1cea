"""Evaluations as tables, score files and pages."""
