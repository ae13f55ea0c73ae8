"""Full screen keeps the video mode of whichever display the window is on."""

import pygame

from game import catalog
from game.desktop.app import App
from game.storage.profile import Profile


def test_full_screen_requests_no_video_mode_on_f11_or_at_launch(driver, monkeypatch):
    requests = []
    original_set_mode = pygame.display.set_mode

    def record_request(size, flags):
        requests.append((size, flags))
        return original_set_mode(size, flags)

    monkeypatch.setattr(pygame.display, "set_mode", record_request)
    for _ in range(3):
        driver.press_key(pygame.K_F11)
    App(catalog, Profile(driver.app.profile.directory), (1280, 720))
    full_screen_request = (0, 0), pygame.FULLSCREEN
    assert requests == [
        full_screen_request,
        ((1280, 720), pygame.RESIZABLE),
        full_screen_request,
        full_screen_request,
    ]
