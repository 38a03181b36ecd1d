"""Which controls a visit has, and where their sliders stop."""

from softmax_core.datasets import LAYOUTS
from softmax_lab.settings import CONTROLS, MOST_POINTS, Settings, bounds
from softmax_lab.visit.state import Visit

GENERATING = {"classes", "points", "spread", "imbalance", "stretch", "noise"}


def stops_for(name: str, value: float, settings: Settings) -> list[float]:
    """A link may hold any value in range, so the present value is always a stop."""
    number = bounds(name)
    high = MOST_POINTS // settings.classes if name == "points" else number.high
    stops = (stop for stop in number.stops if number.low <= stop <= high)
    return sorted({type(number.low)(stop) for stop in (*stops, value, high)})


def run_controls(visit: Visit) -> list[str]:
    """Those that make a difference to the present run."""
    settings = visit.settings
    useless = set() if settings.data in LAYOUTS else set(GENERATING)
    useless |= {"batch"} if settings.optimizer != "minibatch" else set()
    useless |= {"lr"} if settings.optimizer == "newton" else set()
    useless |= {"degree"} if visit.is_wide else set()
    return [name for name in CONTROLS if hasattr(Settings, name) and name not in useless]


def open_controls(visit: Visit) -> tuple[str, ...]:
    """A slide's. On the projector, a race needs their room."""
    racing = visit.view.present and len(visit.request.entries) > 1
    return visit.slide.controls if visit.slide and not racing else ()
