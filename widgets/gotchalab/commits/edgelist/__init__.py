"""Reading edges as people write them: in a table, or with arrows."""
