"""Courses: slides as data, the measures that their words quote, and ours in course.toml."""
