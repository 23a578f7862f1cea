"""What all methods share: a template scores a signature, and a policy decides on the score."""

from paraph.verification.explanation import Explanation
from paraph.verification.policy import Policy
from paraph.verification.template import Method, Template
from paraph.verification.verdict import Verdict

__all__ = ["Explanation", "Method", "Policy", "Template", "Verdict"]
