"""The explorer: a page with every row as a point, named clusters, search and selections."""
