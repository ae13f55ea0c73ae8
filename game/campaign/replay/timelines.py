"""The original and the corrected timeline, advanced together from a checkpoint by the usual rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, cast

import msgspec
from msgspec.structs import asdict, replace

from game.battle.resolution import EnterResult
from game.battle.result import ShipResult
from game.battle.sheet import BattleSheet
from game.battle.state import Battle
from game.campaign.battle_events import build_battle_events
from game.campaign.checkpoints import UnusableCheckpointError, create_checkpoint, load_snapshot
from game.campaign.context import BaseCampaign
from game.campaign.edits import BaseAddEmpire, BaseEdit
from game.campaign.orders import BaseBatch, BaseOrder, get_validation_error, validate_order
from game.campaign.replay.changes import report_changes
from game.campaign.replay.id_map import BaseIdMap
from game.campaign.replay.results import adapt_results
from game.campaign.views import BaseSeatView
from game.engine.events import PUBLIC, REFEREE, Event, Viewer
from game.errors import UserError, require
from game.maps.hexes import HexIndex


class BaseTimelines[Campaign: BaseCampaign, SeatView: BaseSeatView, Order: BaseOrder[Any, Any]](ABC):
    """Replays each command on the original timeline, and applies its equivalent to the corrected one.

    The original timeline must reproduce the current state, which shows that the journal is complete.
    """

    # The union of the command types that the journal stores.
    command_type: ClassVar[Any]
    batch_type: ClassVar[type[BaseBatch[Any]]]
    id_map_type: ClassVar[type[BaseIdMap[Any]]]
    # The orders whose events are not reported as differences unless the order is cancelled.
    unreported_order_types: ClassVar[tuple[type, ...]] = ()

    def __init__(self, campaign: Campaign, turn: int) -> None:
        """Start both timelines at the first checkpoint of `turn` or later in `campaign`."""
        self._campaign = campaign
        # A `JournaledState` that is also a `Struct`.
        self._state = cast(Any, campaign.state)
        self._checkpoints = [checkpoint for checkpoint in self._state.checkpoints if checkpoint.turn >= turn]
        if not self._checkpoints:
            raise UnusableCheckpointError(f"There is no checkpoint for turn {turn} or later.")
        self._original_state, self._corrected_state = (
            load_snapshot(self._checkpoints[0], self._state) for _ in range(2)
        )
        self.original = type(campaign)(campaign.starmap, self._original_state)
        self.corrected = type(campaign)(campaign.starmap, self._corrected_state)
        # Events about commands that were cancelled, adapted or supplied.
        self._notices: list[Event] = []
        # Events of either timeline that must not be reported as differences.
        self._explained_events: list[Event] = []
        self.id_map = self.id_map_type(self.original.state.empires, self.corrected.state.empires)

    @abstractmethod
    def apply_command(self, campaign: Campaign, viewer: Viewer, command: Any) -> None:
        """Apply `command` to `campaign` by the usual rules."""

    @abstractmethod
    def build_view(self, campaign: Campaign, viewer: Viewer) -> Any:
        """Return the view of `viewer`, which is a `BaseView` and a `BattleView`."""

    @abstractmethod
    def get_stage(self, campaign: Campaign) -> tuple[int, ...]:
        """Return the position of `campaign` in the sequence of play, which sorts in playing order."""

    @abstractmethod
    def replay_entry(self, seat: int | None, commands: list[Any]) -> None:
        """Apply the decoded `commands` of one journal entry to both timelines."""

    @abstractmethod
    def adapt_order(self, order: Order, translated: Order, original_view: SeatView, view: SeatView) -> Order:
        """Return the part of `translated` that the corrected `view` allows. Raise UserError to cancel it.

        `order` has the original ids, and has already been applied to `original_view`.
        """

    def describe_empire_changes(self, old_empire: Any, empire: Any) -> Iterable[str]:
        """Return a sentence for each change to an empire, other than its treasury, that has no event."""
        return ()

    @property
    def is_synchronized(self) -> bool:
        """Whether both timelines are at the same stage."""
        return self.get_stage(self.original) == self.get_stage(self.corrected)

    def apply_original(self, viewer: Viewer, command: Any) -> None:
        """Apply `command` to the original timeline. Raise UnusableCheckpointError if it is rejected."""
        try:
            self.apply_command(self.original, viewer, command)
        except UserError as error:
            raise UnusableCheckpointError(str(error)) from error

    def add_notice(self, audience: tuple[int, ...], text: str, hex_index: HexIndex | None = None) -> None:
        """Queue `text` for `audience`, to be logged after the differences."""
        self._notices.append(Event(self.corrected.state.turn, audience, text, "bad", hex_index))

    def replay_journal(self) -> None:
        """Replay every entry. Raise UnusableCheckpointError unless that reproduces the current state."""
        state, corrected_state = self._state, self._corrected_state
        corrected_state.checkpoints = [
            replace(
                create_checkpoint(load_snapshot(earlier_checkpoint, state), corrected_state),
                entries=earlier_checkpoint.entries,
            )
            for earlier_checkpoint in state.checkpoints[: -len(self._checkpoints)]
        ]
        decoder = msgspec.json.Decoder(self.command_type)
        for checkpoint in self._checkpoints:
            for entry in checkpoint.entries:
                self.replay_entry(entry.seat, [*map(decoder.decode, entry.commands)])
                self.id_map.match_new_ids(self.original.state.empires, self.corrected.state.empires)
        if self._original_state.strip_unjournaled_fields() != state.strip_unjournaled_fields():
            raise UnusableCheckpointError("The replayed state differs from the current state.")

    def replay_orders(self, seat: int, orders: Sequence[Order]) -> None:
        """Replay one batch of `orders`. The corrected timeline gets the valid part of each."""
        viewer = Viewer((seat,))
        # Each order of a batch is validated after those before it, so they are first tried on copies.
        original_view = self.build_view(self.original, viewer).copy_for_planning()
        corrected_view = self.build_view(self.corrected, viewer).copy_for_planning()
        corrected_orders = [self._try_order(order, original_view, corrected_view) for order in orders]
        self.apply_original(viewer, self.batch_type(tuple(orders)))
        if batch := tuple(filter(None, corrected_orders)):
            self.apply_command(self.corrected, viewer, self.batch_type(batch))

    def _try_order(self, order: Order, original_view: SeatView, corrected_view: SeatView) -> Order | None:
        """Apply `order` to both trial views. Return its corrected equivalent, or None if it is cancelled."""
        if error_message := get_validation_error(original_view, order):
            raise UnusableCheckpointError(error_message)
        original_empires, corrected_empires = original_view.empires, corrected_view.empires
        translated = self.id_map.translate_command(order, original_empires, corrected_empires)
        original_events = order.apply_command(original_view)
        try:
            adapted = self.adapt_order(order, translated, original_view, corrected_view)
            validate_order(corrected_view, adapted)
        except UserError as error:
            self.cancel_order(order, original_view, original_events, str(error))
            return None
        corrected_events = adapted.apply_command(corrected_view)
        if isinstance(order, self.unreported_order_types):
            self._explained_events += original_events + corrected_events
        self.id_map.match_new_ids(original_empires, corrected_empires)
        return adapted

    def cancel_order(self, order: Order, original_view: SeatView, events: list[Event], reason: str) -> None:
        """Tell the player that `order`, which originally logged `events`, is cancelled for `reason`."""
        self.id_map.skip_new_ids(original_view.own_empire)
        self._explained_events += events
        for event in events:
            text = f"Cancelled by the correction: {event.text} {reason}"
            self.add_notice((original_view.own_empire.seat,), text, event.hex_index)

    def replay_result(self, command: EnterResult, replacement: dict[int, ShipResult] | None) -> None:
        """Replay a battle. The corrected timeline gets the valid part of `replacement`, or of its result."""
        hex_index = command.hex_index
        was_synchronized = self.is_synchronized
        view = self.build_view(self.corrected, REFEREE)
        old_seats = self.build_view(self.original, PUBLIC).unresolved_battles.get(hex_index, ())
        self.apply_original(REFEREE, command)
        hex_name = view.get_hex_name(hex_index)
        if not was_synchronized or hex_index not in view.unresolved_battles:
            self.add_notice(old_seats, f"The battle of {hex_name} no longer takes place.", hex_index)
            return
        sheet = view.get_sheet(hex_index)
        results = {
            self.id_map.get_corrected_id(ship_id): result
            for ship_id, result in (replacement or command.results).items()
        }
        adapted = adapt_results(sheet, results)
        if adapted != results:
            text = (
                f"The correction changes the ships at the battle of {hex_name} on turn {view.turn}. "
                "Its result is kept as far as it is valid; the referee can correct that too."
            )
            self.add_notice(sheet.seats, text, hex_index)
        self.apply_command(self.corrected, REFEREE, EnterResult(hex_index, adapted))

    def replay_edit(self, edit: BaseEdit[Any, Any]) -> None:
        """Replay `edit`, or cancel it if it is invalid. Raise UserError if a late joiner cannot join."""
        translated = self.id_map.translate_command(
            edit, self.original.state.empires, self.corrected.state.empires
        )
        self.apply_original(REFEREE, edit)
        if not (error_message := translated.get_validation_error(self.build_view(self.corrected, REFEREE))):
            self.apply_command(self.corrected, REFEREE, translated)
        elif isinstance(edit, BaseAddEmpire):
            raise UserError(f"After this correction {edit.name} could not have joined. Rewind instead.")
        else:
            self.add_notice((), f"A later edit by the referee no longer applies. {error_message}")

    def replay_forced_finish(self, edit: Any) -> None:
        """Replay an `edit` that finishes the phase for its `seats`, for those that are still pending."""
        pending_seats = self.corrected.state.pending_seats if self.is_synchronized else []
        seats = tuple(seat for seat in edit.seats if seat in pending_seats)
        self.apply_original(REFEREE, edit)
        translated = replace(edit, seats=seats)
        if not translated.get_validation_error(self.build_view(self.corrected, REFEREE)):
            self.apply_command(self.corrected, REFEREE, translated)

    def transfer_boards(self, is_same_stage: bool) -> dict[HexIndex, Battle]:
        """Return the current boards whose battles have the same ships in the corrected timeline.

        Raise UserError if the ships of a joined battle change. Unless `is_same_stage`, no board is kept.
        """
        old_view, view = (self.build_view(source, REFEREE) for source in (self._campaign, self.corrected))
        sheets = {sheet.hex_index: sheet for sheet in view.battles} if is_same_stage else {}
        boards = {}
        for hex_index, battle in old_view.boards.items():
            old_sheet = old_view.get_sheet(hex_index)
            hex_name = view.get_hex_name(hex_index)
            if hex_index in sheets and sheets[hex_index].ships == old_sheet.ships:
                boards[hex_index] = battle
                continue
            require(
                hex_index not in sheets or not battle.is_joined,
                f"This correction changes the ships at {hex_name}. Finish that battle on the board first.",
            )
            self.corrected.log_event(old_sheet.seats, f"The board at {hex_name} is cleared.", hex_index)
        return boards

    def commit_correction(
        self, sheet: BattleSheet, old_results: Mapping[int, ShipResult], results: Mapping[int, ShipResult]
    ) -> None:
        """Log the differences, other than the reports of `sheet`, and make the corrected state current."""
        campaign = self._campaign
        explained_events = [
            *self._explained_events,
            *build_battle_events(campaign, sheet, old_results),
            *build_battle_events(campaign, sheet, results),
        ]
        campaign.events += report_changes(
            self.original, self.corrected, explained_events, self.describe_empire_changes
        )
        campaign.events += (replace(notice, turn=self.corrected.state.turn) for notice in self._notices)
        for field_name, value in asdict(self._corrected_state).items():
            setattr(self._state, field_name, value)
