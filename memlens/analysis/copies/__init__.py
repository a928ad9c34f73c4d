"""The one copy finder, which findings, the eval, fixes and the pages all use."""
