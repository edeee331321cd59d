"""Judging a trained network, and opening the black box."""
