"""The player: JavaScript that shows a scene, and the Streamlit component around it."""
