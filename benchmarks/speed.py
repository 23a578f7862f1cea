"""Times everything that users call. Name parts as arguments to run only those."""

import sys
from importlib import import_module

if __name__ == "__main__":
    for part in sys.argv[1:] or (
        "dtw",
        "library",
        "pages",
        "commands",
        "stores",
        "overload",
        "limits",
    ):
        import_module(part).main()
