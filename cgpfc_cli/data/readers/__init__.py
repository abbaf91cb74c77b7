"""One reader a format. Each yields a raw `RawTable` and leaves its meaning to the shared steps."""
