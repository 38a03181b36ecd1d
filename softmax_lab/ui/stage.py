"""Puts runs on screen: asks for their Scene, and makes room for the player."""

import streamlit as st

from softmax_lab.ui.components import place_player
from softmax_lab.ui.markup import say
from softmax_lab.ui.session import Session
from softmax_lab.visit.asking import ask


def request_scene(session: Session) -> None:
    for sentence in ask(session):
        say(sentence, "notice")


def show_player() -> None:
    with st.container(key="player"):
        place_player()
