"""Where to write the names of a plot's points, so that none covers another."""

from collections.abc import Iterator, Sequence
from math import cos, pi, sin
from typing import NamedTuple

_DOT = 4  # a point's radius, with a little room
_DISTANCES = (5, 16, 28, 42, 58)  # from a point to the edge of its name
_DIRECTIONS = [
    (cos(turn * pi / 6), sin(turn * pi / 6)) for turn in (0, 6, 9, 3, 10, 8, 2, 4, 11, 7, 1, 5)
]


class Rectangle(NamedTuple):
    x: float  # of its centre
    y: float
    half_width: float
    half_height: float

    def gaps(self, other: "Rectangle") -> tuple[float, float]:
        return abs(self.x - other.x) - self.half_width, abs(self.y - other.y) - self.half_height

    def overlaps(self, other: "Rectangle") -> bool:
        across, up = self.gaps(other)
        return across < other.half_width and up < other.half_height

    def holds(self, other: "Rectangle") -> bool:
        across, up = self.gaps(other)
        return across <= -other.half_width and up <= -other.half_height


class PlacedName(NamedTuple):
    point: int
    centre: tuple[float, float]
    leader: tuple[float, float] | None  # where a line from the point ends, if it needs one


def place_names(
    points: Sequence[tuple[float, float]], sizes: Sequence[tuple[float, float]], room: Rectangle
) -> Iterator[PlacedName]:
    """Each name at the nearest free place. Where a crowd leaves none, the earlier ones have it."""
    taken = [Rectangle(x, y, _DOT, _DOT) for x, y in points]
    for index, ((x, y), (width, height)) in enumerate(zip(points, sizes, strict=True)):
        for far, (across, up) in ((far, way) for far in _DISTANCES for way in _DIRECTIONS):
            edge = x + far * across, y + far * up
            centre = edge[0] + round(across) * width / 2, edge[1] + round(up) * height / 2
            box = Rectangle(*centre, width / 2, height / 2)
            if room.holds(box) and not any(map(box.overlaps, taken)):
                taken.append(box)
                yield PlacedName(index, centre, edge if far > _DISTANCES[0] else None)
                break
