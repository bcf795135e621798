"""Tables as people save them. pyarrow splits the text and parses the numbers."""
