"""The `eval` command, and the printing and report files that `runs` and `fix` share with it."""
