"""What a run found: its verdict, its wording, and its stored form."""
