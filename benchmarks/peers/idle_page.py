"""A page that does nothing, with this project's libraries loaded as they would be."""

import plotly.graph_objects  # noqa: F401
import sklearn.datasets  # noqa: F401
import streamlit as st

for number in range(25):
    st.slider(f"Slider {number}", 0, 100)
