"""A ruleset's command types by tag, and decoding them from JSON."""

import re
from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any, get_args, get_origin

import msgspec
from msgspec.structs import astuple, fields

from game.engine.commands import BaseCommand
from game.errors import UserError

type CommandType = type[BaseCommand]

_UNKNOWN_TAG_PATTERN = re.compile(r"Invalid value (.+) - at `(.*)\.type`")


def build_union(types: Iterable[type]) -> Any:
    """Return the union of `types`, which msgspec decodes by tag."""
    return reduce(or_, types)


class CommandRegistry:
    """The `command_types` that a ruleset accepts. `nested_types` occur only as fields of other commands.

    A field that is annotated with a base class of commands decodes as any of its subclasses among these.
    Raise TypeError if two of `command_types` have the same tag.
    """

    def __init__(
        self, command_types: Iterable[CommandType], nested_types: Iterable[CommandType] = ()
    ) -> None:
        self.command_types = tuple(command_types)
        self.nested_types = tuple(nested_types)
        self._type_by_decoded_type = {
            self._build_decoded_type(command_type): command_type for command_type in self.command_types
        }
        self._decoder = msgspec.json.Decoder(build_union(self._type_by_decoded_type))

    def _expand_annotation(self, annotation: Any) -> Any:
        """Return `annotation` with each base class of commands replaced by the union of its subclasses."""
        if isinstance(annotation, type) and issubclass(annotation, BaseCommand):
            known_types = self.command_types + self.nested_types
            return build_union(known_type for known_type in known_types if issubclass(known_type, annotation))
        if arguments := get_args(annotation):
            return get_origin(annotation)[tuple(map(self._expand_annotation, arguments))]
        return annotation

    def _build_decoded_type(self, command_type: CommandType) -> type:
        """Return `command_type`, or if it contains commands, a subclass with those fields expanded."""
        expanded_fields = [
            (field.name, annotation, msgspec.field(default=field.default, name=field.encode_name))
            for field in fields(command_type)
            if (annotation := self._expand_annotation(field.type)) != field.type
        ]
        if not expanded_fields:
            return command_type
        return msgspec.defstruct(command_type.__name__, expanded_fields, bases=(command_type,))

    def decode_command(self, command_json: bytes | str) -> BaseCommand:
        """Return the command that `msgspec.json.encode` wrote. Raise UserError if the JSON is invalid."""
        try:
            decoded = self._decoder.decode(command_json)
        except msgspec.ValidationError as error:
            if match := _UNKNOWN_TAG_PATTERN.fullmatch(str(error)):
                raise UserError(f"The command type {match[1]} is unknown at `{match[2]}`.") from error
            raise UserError(f"The command is invalid: {error}.") from error
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise UserError(f"The command is not valid JSON: {error}.") from error
        return self._type_by_decoded_type[type(decoded)](*astuple(decoded))
