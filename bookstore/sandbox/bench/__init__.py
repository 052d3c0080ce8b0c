"""The benchmarks. Each suite runs on a private shop, through the interfaces that people use."""
