"""The arithmetic of one example, step by step. The numbers are read from a real learner."""
