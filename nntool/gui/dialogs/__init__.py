"""The dialogs. Each is imported when it is first opened, so that the window starts quickly."""
