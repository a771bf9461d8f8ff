"""What takes a newcomer from nothing to a bot: the page, the downloads and the manual."""
