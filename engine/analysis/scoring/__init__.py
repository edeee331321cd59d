"""Honest scores, and the rivals that a network has to beat."""
