"""The HTML pages that uncrease writes."""
