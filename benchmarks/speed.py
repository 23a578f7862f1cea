"""Times everything that users call. Name parts as arguments to run only those."""

import sys
from importlib import import_module

if __name__ == "__main__":
    for part in sys.argv[1:] or (
        "dtw",
        "dtw_avx2",
        "library",
        "pages",
        "commands",
        "stores",
        "workflows",
        "overload",
        "limits",
    ):
        import_module(part).main()
