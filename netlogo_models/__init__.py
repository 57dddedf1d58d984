"""The studies that install with pybridge, one folder each."""
