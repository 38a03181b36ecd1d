"""Softmax Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from softmax_lab.ui import server
from softmax_lab.ui.shell import show_page

app = st.App(
    show_page, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan
)
