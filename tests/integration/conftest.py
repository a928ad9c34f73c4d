import os

# These tests need the programs that `run` installs, and it names their folder.
collect_ignore_glob = [] if os.environ.get("MEMLENS_PROGRAMS") else ["test_*.py"]
