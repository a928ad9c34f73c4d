"""What every live target is built from. A vendor's own part is loaders/<vendor>/live.py."""
