"""Punting: the aim map, the printable card of aims, and the punters."""

from typing import Any

from footy_assets.api.aim import load_aim_model
from footy_assets.charts.aim_explorer import plot_aim_explorer
from footy_assets.field.geometry import MIDDLE
from footy_assets.field.yard_lines import describe_yardline
from footy_assets.punting.aim_maps import build_compact_maps
from footy_assets.punting.aiming import MIN_NEARBY_PUNTS
from footy_assets.punting.descriptions import describe_aim, describe_landing_outside
from footy_assets.punting.rules import KICK_DEPTH, SNAP_ACROSS, compute_sideline_crossing
from footy_assets.report.fields import COUNT, INTERVAL, NAME, ROW_NUMBER, Field, describe_fields
from footy_assets.report.measures import EPA
from footy_assets.report.site import Site
from footy_assets.storage.store import ArtifactStore

# Closer together past midfield, where the end zone makes the aim change fastest.
CARD_LINES = (*range(95, 60, -5), *range(60, 32, -2))
_MODEL_ASSETS = ("punt_simulation", "punter_legs", "punt_aims")
_PRECISIONS = {1.0: "League average", 0.5: "Sharp", 0.1: "Very sharp", 0.0: "Perfect"}


def _get_model_digests(store: ArtifactStore) -> list[dict[str, str]]:
    """Return the file digests in `store` of the models behind the aim map, which are not in the warehouse."""
    return [manifest.digests for asset in _MODEL_ASSETS if (manifest := store.get_manifest(asset))]


def write_pages(site: Site) -> None:
    """Write the Punting page, the punt card and their data to `site`."""
    seasons = site.list_seasons("punter_ratings")
    has_aims = site.has_rows("punt_aims")
    if seasons:
        query = (
            "select player_id as id, rank as row_number, * exclude (player_id) from punter_ratings "
            "order by season, rank nulls last, rating desc, id"
        )
        site.write_data("punters", site.query_records(query))
    if has_aims:
        site.write_cached_data("aim-maps", lambda: _build_map_data(site), _get_model_digests(site.home.store))
        site.write_data("aims", _build_aim_rows(site))
    precisions = [[epsilon, f"{name} (ε = {epsilon:g})"] for epsilon, name in _PRECISIONS.items()]
    shared = {"seasons": seasons, "precisions": precisions, "card_lines": CARD_LINES}
    shared |= {"kick_depth": KICK_DEPTH, "sideline": MIDDLE}
    notes = [
        manifest.note for manifest in map(site.home.store.get_manifest, _MODEL_ASSETS) if manifest and manifest.note
    ]
    punters = _get_punter_fields() if seasons else None
    site.write_page("punting", shared, punters=punters, has_aims=has_aims, notes=notes)
    site.write_page(
        "punt-card", shared, fields=_get_card_fields() if has_aims else None, has_data=has_aims, notes=notes
    )


def _build_map_data(site: Site) -> dict[str, Any]:
    maps = build_compact_maps(load_aim_model(site.home.store))
    return maps | {"chart": site.build_chart_spec(plot_aim_explorer(maps["yards"]))}


def _build_aim_rows(site: Site) -> list[dict[str, Any]]:
    query = f"from punt_aims where yardline_100 % 5 = 0 or yardline_100 in {CARD_LINES} order by all"
    return [
        aim._asdict()
        | {
            "line": describe_yardline(aim.yardline_100),
            "description": describe_aim(aim, aim.yardline_100, aim.hash),
            "landing_note": describe_landing_outside(aim, aim.yardline_100),
            "snap_across": SNAP_ACROSS[aim.hash],
            "crossing_distance": float(compute_sideline_crossing(SNAP_ACROSS[aim.hash], aim.distance, aim.across)),
            "has_few_punts": aim.nearby_punts < MIN_NEARBY_PUNTS,
        }
        for aim in site.connection.sql(query).df().itertuples(index=False)
    ]


def _get_punter_fields() -> list[Field]:
    return describe_fields(
        "punter_ratings",
        *(
            ROW_NUMBER,
            NAME,
            Field("team", "Team", "team", secondary=True),
            Field("punts", "Punts", COUNT, secondary=True),
        ),
        Field("net_yards", "Net yards", ".1f", secondary=True),
        Field("raw", "Raw", EPA, secondary=True),
        Field("rating", "Rating", EPA, interval=INTERVAL),
    )


def _get_card_fields() -> list[Field]:
    return describe_fields(
        "punt_aims",
        Field("line", "Ball on"),
        Field("left", "From the left hash", "spot"),
        Field("middle", "From the middle", "spot"),
        Field("right", "From the right hash", "spot"),
        Field("distance", "Yards", ".0f", secondary=True),
        Field("hang_time", "Hang", ".1f", secondary=True),
        Field("touchback_prob", "Touchback", ".0%", "The chance of a touchback; lower is better.", secondary=True),
        Field("epa", "EPA", "+.2f", secondary=True),
    )
