"""The punt formation: the kicking team's eleven slots, then the receiving team's."""

from typing import NamedTuple


class Slot(NamedTuple):
    position: str
    depth: int  # rank on the depth chart, from 1
    downfield: float  # yards past the line of scrimmage
    across: float  # yards to the punter's right of the ball; for gunners and vises, of the middle of the field


FORMATION = (
    Slot("P", 1, -14.4, 0),
    Slot("SS", 2, -1, -20),
    Slot("WR", 4, -1, 20),
    Slot("RB", 3, -5.5, 1.4),
    Slot("LS", 1, -0.7, 0),
    Slot("ILB", 2, -1.5, -1),
    Slot("ILB", 3, -1.5, 1),
    Slot("TE", 3, -1.9, -2),
    Slot("OLB", 2, -1.9, 2),
    Slot("TE", 2, -3, -2.7),
    Slot("FS", 2, -3, 2.7),
    Slot("CB", 4, 1.6, -20),
    Slot("CB", 5, 1.6, 20),
    Slot("OLB", 3, 0.6, -4.2),
    Slot("DE", 2, 0.5, -2.4),
    Slot("DT", 2, 0.5, -0.9),
    Slot("ILB", 3, 0.5, 0.9),
    Slot("TE", 3, 0.5, 2.4),
    Slot("RB", 3, 0.6, 4.2),
    Slot("ILB", 2, 3, -2),
    Slot("SS", 2, 3, 2),
    Slot("WR", 5, 46, 0),
)
PLAYERS_PER_TEAM = 11
PUNTER, PROTECTOR, BLOCKER, RETURNER = 0, 3, 13, 21
GUNNERS, VISES = [1, 2], [11, 12]
# Each slot in BOX follows the slot at the same index of INTERIOR.
INTERIOR, BOX = [9, 7, 5, 6, 8, 10, 4, 3], list(range(13, 21))
BLOCK_DEPTH = 12  # yards behind the line at which a blocked punt is picked up
