"""The knowledge graph in formats that other tools read. Both hold the same nodes and edges."""

import io
import json
from dataclasses import asdict
from typing import Any

import networkx as nx

from optimus.memory.graph import KnowledgeGraph
from optimus.memory.ways import Way

HAND = "hand"


def to_json(graph: KnowledgeGraph) -> str:
    """Node-link JSON, for `networkx.node_link_graph(data, edges="edges")`."""
    return json.dumps(nx.node_link_data(_plain(graph), edges="edges"))


def to_graphml(graph: KnowledgeGraph) -> str:
    buffer = io.BytesIO()
    nx.write_graphml(_plain(graph), buffer)
    return buffer.getvalue().decode()


def describe(way: Way) -> dict[str, Any]:
    """The fields of a way that apply to it, as JSON values."""
    fields = {**asdict(way), "ticks": {tool or HAND: ticks for tool, ticks in way.ticks.items()}}
    return {name: value for name, value in fields.items() if value}


def _plain(graph: KnowledgeGraph) -> nx.DiGraph[str]:
    """A copy with text for node names, and only text and numbers for attributes."""
    names = {way: f"{way.action} {way.item} #{number}" for number, way in enumerate(graph.ways)}
    plain: nx.DiGraph[str] = nx.DiGraph()
    for name, item in graph.items.items():
        plain.add_node(name, kind="item", stack=item.stack, durability=item.durability, burn_ticks=item.burn_ticks)
    nx.set_node_attributes(plain, graph.tiers, "tier")
    for way, name in names.items():
        scalars = {key: value for key, value in describe(way).items() if isinstance(value, str | int | float)}
        plain.add_node(
            name, kind="way", **scalars | {"count": float(way.count), "ticks": float(max(way.ticks.values()))}
        )
        plain.add_edge(name, way.item, role="product", count=float(way.count))
        for slot, need in enumerate(graph.needs(way)):
            plain.add_edges_from(
                ((item, name) for item in need.items), role=need.role, count=float(need.count), slot=slot
            )
    return plain
