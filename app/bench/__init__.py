"""The logic bench: a small table whose rows are right or wrong as weights are typed."""
