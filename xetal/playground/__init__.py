"""A static site that runs this package in the browser, under Pyodide.

`building` makes the site from web/. In the browser, `worker` answers the page.
"""
