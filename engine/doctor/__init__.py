"""What is wrong with a run, the evidence, and the remedy."""
