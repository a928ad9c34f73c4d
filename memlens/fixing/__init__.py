"""Plans a fix for every copy of a claim, writes it, and undoes it. See docs/fixing.md."""
