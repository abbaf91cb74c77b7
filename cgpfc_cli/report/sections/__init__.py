"""Parts that any report can use."""
