"""What crosses between the server and a worker, without what the other side has already."""

import io
import json
import pickle
from collections.abc import Collection, Hashable, Mapping
from typing import Any, NamedTuple

from softmax_lab.data.sources import Data
from softmax_lab.scene.style import Scene

LONG = 100_000  # characters of a packed array; a shorter one is simply sent again


class Parcel(NamedTuple):
    """Arguments for some work. Data may have many megabytes, so it travels beside them, once."""

    pickled: bytes
    data: dict[Hashable, Data | None]  # None for what the last parcel had

    @staticmethod
    def of(arguments: tuple[Any, ...], known: Collection[Hashable] = ()) -> "Parcel":
        packer = _Packer(file := io.BytesIO())
        packer.dump(arguments)
        data = {key: None if key in known else one for key, one in packer.found.items()}
        return Parcel(file.getvalue(), data)

    def held_after(self, held: Mapping[Hashable, Data]) -> Mapping[Hashable, Data]:
        return {key: one or held[key] for key, one in self.data.items()} or held

    def opened(self, held: Mapping[Hashable, Data]) -> tuple[Any, ...]:
        unpacker = _Unpacker(io.BytesIO(self.pickled))
        unpacker.held = held
        return unpacker.load()


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.found: dict[Hashable, Data] = {}

    def persistent_id(self, obj: Any) -> Hashable:
        return self.found.setdefault(obj.key, obj).key if isinstance(obj, Data) else None


class _Unpacker(pickle.Unpickler):
    held: Mapping[Hashable, Data]

    def persistent_load(self, pid: Hashable) -> Data:
        return self.held[pid]


def as_text(message: Scene, serial: int) -> str:
    return json.dumps({"serial": serial, **message}, separators=(",", ":"), allow_nan=False)


def growth(new: Any, old: Any) -> Any:
    """`new`, but of a long array that has only grown, just the end. js/host.js joins them again."""
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(growth, new, old))
    if not (isinstance(new, dict) and isinstance(old, dict)):
        return new
    if "bdata" not in new:
        return {key: growth(part, old.get(key)) for key, part in new.items()}
    kept = old.get("bdata", "")[:-4]  # Base64's last group may be padding
    if len(kept) > LONG and new["dtype"] == old["dtype"] and new["bdata"].startswith(kept):
        return new | {"bdata": new["bdata"][len(kept) :], "after": len(kept)}
    return new
