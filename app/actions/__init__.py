"""One table of everything that the user can ask for. Menus, buttons and shortcuts come from it."""

from ..parts import Parts
from . import data, edit, file, network, train, view
from .action import Menu


def menus(parts: Parts) -> list[Menu]:
    return [each.menu(parts) for each in (file, edit, network, data, train, view)]
