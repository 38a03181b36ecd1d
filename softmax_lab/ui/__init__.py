"""The Streamlit host: it supplies controls, and carries Scenes to the player. Start at `shell`."""
