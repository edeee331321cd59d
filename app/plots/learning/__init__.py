"""The learning curves, with rewinding and the earlier runs."""
