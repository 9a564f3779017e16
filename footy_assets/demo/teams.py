"""The simulated league's teams. All are fictional, and no abbreviation is an NFL team's."""

from typing import NamedTuple


class Team(NamedTuple):
    """A team's identity, with nflverse's column names."""

    team_abbr: str
    town: str
    team_nick: str
    team_color: str
    team_color2: str
    roof: str


TEAMS = (
    Team("ANV", "Anvil Point", "Smiths", "#37474F", "#FF8F00", "outdoors"),
    Team("BRM", "Bramblewick", "Hedgehogs", "#6D4C41", "#C5E1A5", "outdoors"),
    Team("CPK", "Copper Kettle", "Steamers", "#BF5B21", "#263238", "dome"),
    Team("DZL", "Drizzle Bay", "Umbrellas", "#1565C0", "#FFEE58", "outdoors"),
    Team("EMB", "Ember Hollow", "Salamanders", "#C62828", "#FFB74D", "outdoors"),
    Team("FOG", "Fogmouth", "Lanterns", "#607D8B", "#FFD54F", "closed"),
    Team("GZB", "Gazebo Springs", "Fiddlers", "#2E7D32", "#F8BBD0", "outdoors"),
    Team("HNY", "Honeycomb Flats", "Drones", "#F9A825", "#212121", "outdoors"),
    Team("INK", "Inkwell", "Squids", "#283593", "#80DEEA", "dome"),
    Team("JAM", "Jamjar Junction", "Wasps", "#AD1457", "#FFF176", "outdoors"),
    Team("KLP", "Kelp Harbor", "Otters", "#00796B", "#D7CCC8", "outdoors"),
    Team("LUN", "Lunar Mesa", "Moths", "#6A1B9A", "#CFD8DC", "dome"),
    Team("MRM", "Marmalade City", "Toasters", "#EF6C00", "#4E342E", "outdoors"),
    Team("NUT", "Nutmeg Ridge", "Graters", "#827717", "#FFE0B2", "outdoors"),
    Team("OXB", "Oxbow Bend", "Herons", "#0097A7", "#ECEFF1", "closed"),
    Team("PBL", "Pebble Shoals", "Puffins", "#212121", "#FF7043", "outdoors"),
)
