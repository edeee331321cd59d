"""What the views show about a network."""
