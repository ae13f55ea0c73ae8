"""Benchmarks with baselines and targets. Run with `make bench`; docs/performance.md gives the method."""
