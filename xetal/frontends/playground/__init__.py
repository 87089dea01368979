"""A static site that runs this package in the browser, under Pyodide.

`building` makes the site from web/, with the help that `manual` gathers. In the browser, `worker`
passes the page's requests to `editing`, `spelling` and `running`.
"""
