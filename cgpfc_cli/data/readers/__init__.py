"""One reader a format. Each yields a raw `Table` and leaves its meaning to the shared steps."""
