"""What any program needs: jobs, progress, the data folder, addresses and shell commands."""
