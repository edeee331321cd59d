"""Losses, optimisers and the trainer."""
