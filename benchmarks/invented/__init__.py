"""Large invented exports. One seed always gives the same bytes."""
