"""Plotly figures as plain dicts, which are far quicker to build than graph objects."""
