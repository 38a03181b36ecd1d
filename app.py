"""Softmax Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from softmax_app import server
from softmax_app.pages.frame import show_page

app = st.App(
    show_page, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan
)
