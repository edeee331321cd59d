"""The arithmetic of one example, step by step."""
