"""Softmax Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from softmax_lab import server
from softmax_lab.pages.frame import show_page

app = st.App(
    show_page, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan
)
