"""What the person decided: audited claims, and the guide. See docs/review.md."""
