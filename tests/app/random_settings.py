import math

from softmax_lab.settings import Settings, Spot, bounds, options


def random_settings(rng):
    """Small runs from all over the controls' ranges, their ends included."""

    def anywhere(name):
        low, high = bounds(name).low, bounds(name).high
        inside = math.exp(rng.uniform(math.log(low or high / 1000), math.log(high)))
        return type(low)(rng.choice([low, high, inside, inside, getattr(Settings, name)]))

    numbers = "classes", "spread", "seed", "imbalance", "stretch", "noise", "lr", "batch", "l2"
    edits = Spot(rng.uniform(-9, 9), 1e6, rng.randrange(12)), 0, -1
    return Settings(
        **{name: anywhere(name) for name in numbers},
        **{name: rng.choice(options(name)) for name in ("optimizer", "reduction", "loss")},
        data=rng.choice([name for name in options("data") if name != "upload"]),
        points=rng.choice([1, 2, 7, 30]),
        steps=rng.choice([1, 2, 25, 120]),
        degree=rng.randint(1, 3),
        bias=rng.random() < 0.7,
        standardise=rng.choice([None, True, False]),
        changes=rng.choice([(), ((1, anywhere("lr")),), ((0, 0.5), (20, 0.01))]),
        edits=edits[: rng.randint(0, 3)],
    )
