"""The big map: the decision boundary, hidden space and the cube."""
