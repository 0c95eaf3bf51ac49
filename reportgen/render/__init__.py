"""The document model in, files out. Each format has one file, which only writes: it selects and words nothing."""
