"""Runs as plain data for the player, made with NumPy alone. Start at `stage`."""
