"""Small local models, fetched once by name and run without torch."""
