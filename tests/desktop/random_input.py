"""Random input events for fuzz tests of the window."""

import pygame

from game.desktop.map_view.cube import CubeView
from game.engine.cube import CUBE_SIDE

WEIGHTED_KEYS = [pygame.K_RETURN] * 4 + [
    pygame.K_SPACE,
    pygame.K_TAB,
    pygame.K_ESCAPE,
    pygame.K_DOWN,
    pygame.K_BACKSPACE,
]
EXCLUDED_CONTROLS = {
    "Quit",
    "Save as…",
    "Browse…",
    "Home folder",
    "Up one folder",
    "Open a map…",
    "Open a ship list…",
    "Full screen (F11)",
    "Main menu",
    "Map as a picture",
    "Full screen (F11 in its window)",
}


def send_random_input(driver, rng):
    """Assert that some control is enabled, then send one click, key, scroll or resize drawn from `rng`."""
    ui = driver.app.ui
    random_value = rng.random()
    regions = [
        region for region in ui.hit_regions if region.pixel_rect and region.key[0] not in EXCLUDED_CONTROLS
    ]
    assert any(region.action and not region.error_message for region in ui.hit_regions)
    random_position = rng.randrange(ui.surface.width), rng.randrange(ui.surface.height)
    if random_value < 0.5:
        driver.click_position(rng.choice(regions).pixel_rect.center)
    elif random_value < 0.7 and hasattr(driver.app.scene, "map") and not driver.app.dialogs:
        scene = driver.app.scene
        if isinstance(scene.map, CubeView):
            hex_indexes = range(CUBE_SIDE**3)
        elif scene.is_star_map:
            hex_indexes = [site.hex_index for site in scene.panels.build_static_layer().sites]
        else:
            layer = scene.map.dynamic_layer
            layer_items = (*layer.ship_tokens, *layer.wing_tokens, *layer.destinations)
            hex_indexes = [item.hex_index for item in layer_items] or [0]
        driver.click_position(driver.get_star_position(rng.choice(hex_indexes)))
    elif random_value < 0.86:
        if (focused_region := driver.app.input.focused_region) is None or focused_region.key[
            0
        ] not in EXCLUDED_CONTROLS:
            driver.press_key(rng.choice(WEIGHTED_KEYS))
    elif random_value < 0.94:
        driver.type_text(rng.choice("0159cxaFn-+é天"))
    elif random_value < 0.96:
        driver.press_key(pygame.K_z, pygame.KMOD_CTRL)
    elif random_value < 0.995:
        driver.scroll_wheel(random_position, rng.randint(-6, 6))
    else:
        pygame.display.set_mode((rng.randint(200, 1500), rng.randint(150, 900)))
        driver.post_event(pygame.WINDOWSIZECHANGED)
        driver.run_until_idle()
