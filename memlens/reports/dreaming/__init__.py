"""What background consolidation weighed, promoted and concluded."""
