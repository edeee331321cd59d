"""The drawn graph: its edits, its problems, its weights and its lowering to ops."""
