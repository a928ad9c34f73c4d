"""What surrounds every page: access, navigation, the open export and long work."""
