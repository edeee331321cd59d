"""The widgets from which panels, dialogs and views are put together."""
