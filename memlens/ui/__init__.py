"""What the pages draw with: a folder for each page, `frame` around all, and shared `widgets`."""
