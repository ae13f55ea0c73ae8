"""The only module that imports pytmx."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from game.maps.tiled.cells import Cells
from game.maps.tiled.normalization import LayerSettings, NormalizedMap

# pytmx imports pygame, whose startup message would corrupt a command's output.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pytmx

# pytmx sets attributes by name at run time, so its objects have no static types.
type PytmxObject = Any
type Properties = Mapping[str, str | None]


class _MapWithoutImages(pytmx.TiledMap):  # type: ignore[misc]
    def reload_images(self) -> None:
        """Do nothing, because images are decoded only when they are drawn."""


class Layer(NamedTuple):
    """A parsed layer. Exactly one of `cells`, `objects` and `image` holds its content."""

    name: str
    element: Element
    settings: LayerSettings
    cells: Cells | None = None
    objects: PytmxObject = ()
    image: PytmxObject = None


def parse_map(normalized_map: NormalizedMap) -> tuple[PytmxObject, list[Layer]]:
    """Return the pytmx map for `normalized_map`, and its layers ordered from bottom to top."""
    tiled_map = _MapWithoutImages(invert_y=False).parse_xml(normalized_map.root)
    layers = []
    for tiled_layer in sorted(tiled_map.layers, key=lambda tiled_layer: tiled_layer.id):
        layer = Layer(
            tiled_layer.name,
            normalized_map.layer_elements[tiled_layer.id],
            normalized_map.layer_settings[tiled_layer.id],
            normalized_map.cells_by_layer.get(tiled_layer.id),
        )
        if isinstance(tiled_layer, pytmx.TiledObjectGroup):
            layer = layer._replace(objects=tiled_layer)
        elif isinstance(tiled_layer, pytmx.TiledImageLayer):
            layer = layer._replace(image=tiled_layer)
        layers.append(layer)
    return tiled_map, layers
