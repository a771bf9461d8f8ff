"""The competition's web server: its public pages, and the API for teams."""
