"""What menus and buttons ask for, where that takes dialogs or files."""
