"""Many runs at once: the wall of variants, cross-validation and search."""
