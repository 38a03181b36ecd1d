"""Groups of controls that the pages are made of."""
