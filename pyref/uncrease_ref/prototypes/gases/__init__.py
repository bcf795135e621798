"""Neural Gas and Growing Neural Gas."""
