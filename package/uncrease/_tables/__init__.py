"""Raw tables, in four stages: read, schema, encoder and map. Each uses only those before it."""
