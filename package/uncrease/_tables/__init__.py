"""Tables of mixed columns. Data flows one way: read, schema, encoder, map, report."""
