"""All that is shown. The maths comes from softmax_core."""
