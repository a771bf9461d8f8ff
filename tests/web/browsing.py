"""A browser's page that is watched for errors."""

from contextlib import contextmanager


@contextmanager
def watched_page(browser):
    """A page on which any error, or any request to another host, fails the test."""
    page, problems = browser.new_context(reduced_motion="reduce").new_page(), []
    own = ("file:", "data:", "blob:", "http://127.0.0.1:")
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
    page.problems = problems
    yield page
    page.context.close()
    assert problems == []
