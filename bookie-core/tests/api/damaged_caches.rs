//! The cache and the change feed failing under an open handle.
