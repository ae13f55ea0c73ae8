"""Drives the real window by posting mouse and key events to pygame's queue."""

import time

import pygame

from game import catalog
from game.desktop.app import App
from game.desktop.game_screen.screen import GameScreen
from game.desktop.launch import initialize_pygame
from game.desktop.scenes.lab import BalanceLabScene
from game.desktop.scenes.menu import MainMenu
from game.storage.profile import Profile

CHARACTERS_BY_KEY = {pygame.K_RETURN: "\r", pygame.K_TAB: "\t", pygame.K_SPACE: " "}


class Driver:
    """An `App` with a simulated clock and its profile in `directory`, and methods that send it input."""

    def __init__(self, directory, size=(1280, 720)):
        initialize_pygame()
        self.current_time = 0.0
        self.app = App(catalog, Profile(directory), size, lambda: self.current_time)
        pygame.event.clear()
        self.app.show_scene(MainMenu(self.app))
        self.run_until_idle()

    def run_until_idle(self):
        """Process frames one simulated second apart until idle. Fail if the app logged an exception."""
        for _ in range(200):
            self.current_time += 1
            if not self.app.process_frame(pygame.event.get()) or self.app.input.editor:
                break
        assert not self.app.profile.log_file.exists(), self.app.profile.log_file.read_text()

    def run_background_work(self, predicate=None):
        """Run AI or balance lab work until `predicate()` is true: by default, until no AI is playing."""
        predicate = predicate or (lambda: not self.app.scene._is_watching_ai)
        deadline = time.monotonic() + 60
        while isinstance(self.app.scene, GameScreen | BalanceLabScene) and not predicate():
            assert time.monotonic() < deadline, self.screen_text
            self.app.run_background_work(self.current_time)
            self.run_until_idle()

    def post_event(self, event_type, **fields):
        pygame.event.post(pygame.Event(event_type, **fields))

    def move_mouse(self, position, buttons=(0, 0, 0)):
        self.post_event(pygame.MOUSEMOTION, pos=position, rel=(0, 0), buttons=buttons)
        self.run_until_idle()

    def click_position(self, position, button=pygame.BUTTON_LEFT):
        self.move_mouse(position)
        self.post_event(pygame.MOUSEBUTTONDOWN, pos=position, button=button)
        self.post_event(pygame.MOUSEBUTTONUP, pos=position, button=button)
        self.run_until_idle()

    def scroll_wheel(self, position, wheel_steps):
        self.move_mouse(position)
        self.post_event(pygame.MOUSEWHEEL, x=0, y=wheel_steps, precise_x=0.0, precise_y=float(wheel_steps))
        self.run_until_idle()

    def press_key(self, key, mod=0, character=None):
        self.post_event(pygame.KEYDOWN, key=key, mod=mod, unicode=character or CHARACTERS_BY_KEY.get(key, ""))
        if character:
            self.post_event(pygame.TEXTINPUT, text=character)
        self.post_event(pygame.KEYUP, key=key, mod=mod)
        self.run_until_idle()

    def press_recorded_key(self, key, scancode, mod, text):
        """Post the events that SDL sends for one physical key: TEXTINPUT follows if `text` is printable."""
        self.post_event(pygame.KEYDOWN, key=key, scancode=scancode, mod=mod, unicode=text)
        if text and text.isprintable():
            self.post_event(pygame.TEXTINPUT, text=text)
        self.post_event(pygame.KEYUP, key=key, scancode=scancode, mod=mod)
        self.run_until_idle()

    def double_click(self, name, interval):
        """Click twice on the control `name`, `interval` seconds apart."""
        position = self.scroll_to_control(name).pixel_rect.center
        self.move_mouse(position)
        for _ in range(2):
            self.post_event(pygame.MOUSEBUTTONDOWN, pos=position, button=pygame.BUTTON_LEFT)
            self.post_event(pygame.MOUSEBUTTONUP, pos=position, button=pygame.BUTTON_LEFT)
            self.app.process_frame(pygame.event.get())
            self.current_time += interval
        self.run_until_idle()

    def drop_file(self, path):
        self.post_event(pygame.DROPFILE, file=str(path))
        self.run_until_idle()

    def type_text(self, text):
        for character in text:
            mod = pygame.KMOD_SHIFT if character.isupper() else pygame.KMOD_NONE
            self.press_key(ord(character.lower()), mod, character if character.isprintable() else None)

    def find_control(self, name, occurrence=0):
        """Return the hit region with the key (`name`, `occurrence`), or None."""
        return next((region for region in self.app.ui.hit_regions if region.key == (name, occurrence)), None)

    def scroll_to_control(self, name, occurrence=0):
        """Return the hit region of the control `name`, scrolling the wheel until it is visible."""
        for wheel_steps in (0, 99, *[-3] * 40):
            if wheel_steps and self.app.ui.scroll_states:
                viewport = self.app.ui.to_pixel_rect(self.app.ui.scroll_states[-1].viewport)
                self.scroll_wheel(viewport.move(2, 2).topleft, wheel_steps)
            if (region := self.find_control(name, occurrence)) and region.pixel_rect.h >= 12:
                return region
        control_names = [region.key[0] for region in self.app.ui.hit_regions]
        raise AssertionError(f"No visible control named '{name}' among {control_names}")

    def click_control(self, name, occurrence=0):
        region = self.scroll_to_control(name, occurrence)
        assert not region.error_message, region.error_message
        self.click_position((region.pixel_rect.centerx, region.pixel_rect.centery))

    def click_without_delay(self, name):
        """Click the control `name` with the clock stopped, so that no timer runs first."""
        position = self.find_control(name).pixel_rect.center
        self.post_event(pygame.MOUSEMOTION, pos=position, rel=(0, 0), buttons=(0, 0, 0))
        self.post_event(pygame.MOUSEBUTTONDOWN, pos=position, button=pygame.BUTTON_LEFT)
        self.post_event(pygame.MOUSEBUTTONUP, pos=position, button=pygame.BUTTON_LEFT)
        self.app.process_frame(pygame.event.get())

    def advance_clock(self, seconds):
        """Advance the simulated clock by at least `seconds`, processing frames."""
        for _ in range(seconds):
            self.run_until_idle()

    def fill_field(self, name, text):
        """Click the field `name` and type `text` over its contents."""
        self.click_control(name)
        if self.app.input.editor:
            self.press_key(pygame.K_a, pygame.KMOD_CTRL)
        self.type_text(str(text))

    @property
    def screen_text(self):
        return "\n".join(self.app.ui.painted_texts)

    @property
    def view(self):
        return self.app.scene.panels.view

    def get_star_hex(self, name):
        return next(hex_index for hex_index, star in self.view.starmap.systems.items() if star.name == name)

    def get_star_position(self, star):
        """Return the pixel position of `star`, which is a star name or a hex index."""
        hex_index = self.get_star_hex(star) if isinstance(star, str) else star
        x, y = self.app.scene.map.get_screen_position(hex_index)
        return round(x), round(y)

    def click_star(self, star):
        """Click `star`, a star name or a hex index, first closing the briefing if it is open."""
        if self.find_control("Close briefing"):
            self.click_control("Close briefing")
        self.click_position(self.get_star_position(star))

    def order_fleet_move(self, fleet_name, star):
        self.click_control("Fleets tab")
        if self.find_control("All fleets"):
            self.click_control("All fleets")
        self.click_control(fleet_name)
        self.click_star(star)

    def capture_pixels(self):
        return pygame.image.tobytes(self.app.ui.surface, "RGB")
