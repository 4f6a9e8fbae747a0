"""The readers that implement the signatures, and the pipeline that joins evidence, reader and gate."""
