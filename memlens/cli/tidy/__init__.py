"""The `tidy` command."""
