"""Animation by a loop over st.plotly_chart: the default run, on a map of 300 × 300 cells."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from softmax_core.datasets import Layout
from softmax_core.model import softmax
from softmax_core.runs import Recipe, Run

run = Run(Layout().generate(), Recipe()).advance()
side = np.linspace(-2, 7, 300)
grid = run.features.inputs(np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2))
points = go.Scatter(x=run.data.train.X[:, 0], y=run.data.train.X[:, 1], mode="markers")
slot = st.empty()
for step, weights in enumerate(run.weights[:300]):
    heat = go.Heatmap(x=side, y=side, z=softmax(weights @ grid)[0].reshape(300, 300))
    slot.plotly_chart(go.Figure([heat, points], {"title": {"text": f"step {step}"}}))
