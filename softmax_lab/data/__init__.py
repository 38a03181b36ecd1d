"""From Settings to data: generated, built in or uploaded."""
