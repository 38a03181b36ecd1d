"""Streamlit apps written the usual way, to measure beside ours."""
