"""One visitor's state, and what each of their actions does to it, in whichever host."""

from softmax_lab.visit.state import Pause, Visit

__all__ = ["Pause", "Visit"]
