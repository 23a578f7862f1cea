"""References to a template, and a query to a verdict."""

from paraph.methods.enrolment import enroll, find_method
from paraph.methods.protocol import Method, Template
from paraph.methods.verdict import Verdict

__all__ = ["Method", "Template", "Verdict", "enroll", "find_method"]
