"""The settings and numbers of whatever is selected on the canvas."""
