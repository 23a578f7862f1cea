from . import fingerprints as fingerprints
from . import flaws as flaws
from .tracing import trace as trace
