"""A model of the person's own as a judge, on the Overview and in a correction."""
