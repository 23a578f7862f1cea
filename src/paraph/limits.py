"""Sizes past which input is refused. Each lies well above real use."""

from paraph.errors import EnrolmentError

MAX_FILE_BYTES = 32 * 2**20
MAX_IMAGE_BYTES = 64 * 2**20
# An A4 page at 600 dpi has 35 million.
MAX_PIXELS = 64_000_000
MAX_PAGES = 200
# In one document. A petition of a few pages has hundreds.
MAX_SIGNATURES = 1000
MAX_POINTS = 200_000
MAX_NESTING = 100
MAX_SECONDS = 600
MAX_REFERENCES = 200
# In all of a stored signer's references: 200 of a minute each, at 125 Hz.
MAX_ENROLLED_POINTS = 1_500_000
MAX_NAME_LENGTH = 200
MAX_BODY_BYTES = 32 * 2**20
# One signer with all their references, in an export.
MAX_EXPORT_LINE_BYTES = 2**30
# Forgeries and other people's signatures in one enrolment. Kernel fusion compares every pair.
MAX_COUNTEREXAMPLES = 2000
MAX_CORPUS_BYTES = 4 * 2**30
# A warping path takes two bits a cell, so this is 1 GiB.
MAX_PATH_CELLS = 2**32


def require_reference_count(count: int) -> None:
    if not 1 <= count <= MAX_REFERENCES:
        raise EnrolmentError(f"enrolling takes 1 to {MAX_REFERENCES} references, not {count}")


def require_point_count(count: int) -> None:
    if count > MAX_ENROLLED_POINTS:
        raise EnrolmentError(
            f"a signer's references may hold {MAX_ENROLLED_POINTS:,} points in all, not {count:,}"
        )
