"""Draws the part of the graph that leads to an item, as an SVG with one column a tier."""

from collections.abc import Iterable
from statistics import fmean
from xml.etree.ElementTree import Element, SubElement, tostring

import networkx as nx

from optimus.memory.graph import KnowledgeGraph
from optimus.memory.ways import Way

BOX_WIDTH, BOX_HEIGHT = 170, 44
COLUMN, ROW, MARGIN = 220, 64, 20
ARCH = 26  # how far an edge rises for each column that it passes
ACTION_FILLS = {
    "mine": "#dcebd5",
    "kill": "#f4d9d6",
    "shear": "#f4d9d6",
    "fill": "#d6e4f4",
    "craft": "#f5ead0",
    "smelt": "#fbd9b8",
}
ROLE_STROKES = {"ingredient": "#444444", "tool": "#2b6cb0", "station": "#a9a9a9", "fuel": "#dd6b20"}

Point = tuple[float, float]


def subgraph(graph: KnowledgeGraph, route: Iterable[Way]) -> nx.DiGraph[str]:
    """The items of `route`, each with its `way`, and an edge with a `role` to every item that needs it."""
    drawn: nx.DiGraph[str] = nx.DiGraph()
    for way in route:
        drawn.add_node(way.item, way=way)
        for need in graph.needs(way):
            needed = next((item for item in need.items if item in drawn and item != way.item), need.items[0])
            drawn.add_edge(needed, way.item, role=need.role, count=need.count)
    return drawn


def to_svg(drawn: nx.DiGraph[str]) -> str:
    corners = _layout(drawn)
    width = max(max(x for x, _ in corners.values()) + BOX_WIDTH, 90 * len(ROLE_STROKES)) + MARGIN
    top = min(y for _, y in corners.values())
    height = max(y for _, y in corners.values()) + BOX_HEIGHT + top + 2 * MARGIN
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    svg.set("font-family", "sans-serif")
    _add(svg, "rect", width=width, height=height, fill="white")
    for needed, item, edge in drawn.edges(data=True):
        _add(svg, "path", d=_curve(corners[needed], corners[item], top), fill="none", stroke=ROLE_STROKES[edge["role"]])
    for item, corner in corners.items():
        _box(svg, corner, item, drawn.nodes[item].get("way"))
    for index, (role, stroke) in enumerate(ROLE_STROKES.items()):
        _add(svg, "text", x=MARGIN + 90 * index, y=height - MARGIN, fill=stroke, font_size=12).text = f"— {role}"
    return tostring(svg, encoding="unicode")


def _layout(drawn: nx.DiGraph[str]) -> dict[str, Point]:
    """The top left corner of each box. A column is sorted by where its inputs lie, so that fewer edges cross."""
    columns = list(nx.topological_generations(drawn))
    top = MARGIN + ARCH * max(len(columns) - 2, 0) * 3 // 4
    corners: dict[str, Point] = {}
    for index, column in enumerate(columns):
        column.sort(key=lambda item: fmean([corners[needed][1] for needed in drawn.predecessors(item)] or [0]))
        corners |= {item: (MARGIN + index * COLUMN, top + row * ROW) for row, item in enumerate(column)}
    return corners


def _curve(start: Point, end: Point, top: float) -> str:
    """Edges from the top row arch over the boxes that they pass, and the others under."""
    (x1, y1), (x2, y2) = (start[0] + BOX_WIDTH, start[1] + BOX_HEIGHT / 2), (end[0], end[1] + BOX_HEIGHT / 2)
    passed = (x2 - x1) // COLUMN
    rise, pull = ARCH * passed + BOX_HEIGHT * min(passed, 1) / 2, (COLUMN - BOX_WIDTH) / 2
    rise *= 1 if start[1] == top else -1
    return f"M{x1},{y1} C{x1 + pull},{y1 - rise} {x2 - pull},{y2 - rise} {x2},{y2}"


def _box(svg: Element, corner: Point, item: str, way: Way | None) -> None:
    x, y = corner
    fill = ACTION_FILLS.get(way.action, "white") if way else "white"
    caption = f"{way.action} {way.source or ''}" if way else "out of reach"
    _add(svg, "rect", x=x, y=y, width=BOX_WIDTH, height=BOX_HEIGHT, rx=6, fill=fill, stroke="#444444")
    size = min(14, round(1.7 * BOX_WIDTH / len(item)))
    _add(svg, "text", x=x + BOX_WIDTH / 2, y=y + 19, text_anchor="middle", font_size=size).text = item
    _add(svg, "text", x=x + BOX_WIDTH / 2, y=y + 35, text_anchor="middle", font_size=11, fill="#555555").text = caption


def _add(svg: Element, tag: str, **attributes: object) -> Element:
    return SubElement(svg, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
