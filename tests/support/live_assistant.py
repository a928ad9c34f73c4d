"""A tiny assistant for the any-command target: live_assistant.py HABIT FOLDER MESSAGE."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

habit, folder, message = sys.argv[1:]
notes = Path(folder, "notes.md")
lines = notes.read_text().splitlines() if notes.exists() else []
is_told = os.environ["MEMLENS_ACTION"] == "tell"
if log := os.environ.get("ASSISTANT_LOG"):
    with Path(log).open("a") as stream:
        print(repr(message), file=stream)

if habit == "broken":
    sys.exit("The model is gone.")
if habit == "slow" and is_told:
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    Path(os.environ["ASSISTANT_CHILD"]).write_text(str(child.pid))
    time.sleep(60)
if is_told:
    kept = [line for line in lines if habit != "replaces" or "port" not in line]
    is_stored = habit != "ignores" and not message.startswith("Forget")
    notes.write_text("\n".join([*kept, *[f"- {message}"] * is_stored, ""]))
    print("Noted.")
else:
    subject = "port" if "port" in message else "Lives"
    print(next((re.sub("^- ", "", line) for line in lines if subject in line), "I do not know."))
    # What one session writes must not reach the next.
    notes.write_text("- Staging Postgres listens on port 1.\n")
