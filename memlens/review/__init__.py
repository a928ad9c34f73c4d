"""The person's own judgements: audited claims, and the guide. See docs/review.md, docs/guide.md."""
