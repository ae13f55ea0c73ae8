"""Finds command classes by inheritance, to check the registries against."""

import pkgutil
from importlib import import_module
from typing import TypeAliasType, get_args

from game import rulesets

# A subclass is found only once its module is imported.
for module_info in pkgutil.walk_packages(rulesets.__path__, f"{rulesets.__name__}."):
    import_module(module_info.name)


def list_leaf_types(base_type):
    """Return the classes with no subclass in `game` under `base_type`: a class, a union or a type alias."""
    if isinstance(base_type, TypeAliasType):
        return list_leaf_types(base_type.__value__)
    if member_types := get_args(base_type):
        return [leaf for member_type in member_types for leaf in list_leaf_types(member_type)]
    # This omits the subclasses that a registry creates for decoding, which are no module's attributes.
    subclasses = [
        subclass
        for subclass in base_type.__subclasses__()
        if subclass.__module__.startswith("game.")
        and hasattr(import_module(subclass.__module__), subclass.__name__)
    ]
    return [leaf for subclass in subclasses for leaf in list_leaf_types(subclass)] or [base_type]
