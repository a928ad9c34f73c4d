"""A scenario: its format, its questions, and how it names a memory."""
