"""The lessons and chapters, as data, and the calculations that they show."""
