"""Tables, and how they become the numbers that a network takes."""
