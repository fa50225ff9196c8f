from browser.fixtures import chromium, page

__all__ = ["chromium", "page"]
