from . import fingerprints as fingerprints
from . import flaws as flaws
from . import skeleton as skeleton
from .finding import Found as Found
from .finding import faint_finds_in as faint_finds_in
from .finding import handwriting_of as handwriting_of
from .finding import signatures_in as signatures_in
from .skeleton import tracing_of as tracing_of
