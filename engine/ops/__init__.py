"""The primitives, each with its forward step beside its derivative."""
