"""The doctor's findings, and the plots of what goes on inside each layer."""
