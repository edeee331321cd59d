"""Trying many settings: spaces, trials, and where they run."""
