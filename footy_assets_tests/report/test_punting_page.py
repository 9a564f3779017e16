"""The Punting page and the punt card."""

import pytest


def test_controls_show_the_stored_aim_and_hashes_are_mirrored(report_page, demo_home, query_demo):
    page = report_page.open(demo_home, "punting.html")
    page.fill("input[name=yard]", "60")
    report_page.wait_for_render()
    assert page.inner_text("#line") == "opp 40"
    offsets = {}
    for side in ("left", "right"):
        report_page.select(hash=side, epsilon=0.1)
        [(across, epa)] = query_demo(
            f"select across, epa from punt_aims where (yardline_100, hash, epsilon) = (40, '{side}', 0.1)"
        )
        assert report_page.get_numbers("dt:text-is('Expected EPA') + dd") == [round(epa, 2)]
        field = page.locator("#map .mark-rect.role-mark").first.bounding_box()
        best = page.locator("#map .mark-symbol.role-mark path").last.bounding_box()
        offsets[side] = (best["y"] + best["height"] / 2 - field["y"] - field["height"] / 2) / across
    assert offsets["left"] == pytest.approx(offsets["right"], rel=0.05)
    assert offsets["left"] > 0  # the punter's right is down the page


def test_an_aim_out_of_bounds_marks_and_explains_its_crossing(report_page, demo_home, query_demo):
    [(yardline, hash_name)] = query_demo(
        "select yardline_100, hash from punt_aims where epsilon = 0.1 and abs(across) > 27 and yardline_100 % 5 = 0 "
        "order by all desc limit 1"
    )
    page = report_page.open(demo_home, f"punting.html#yard={100 - yardline}&hash={hash_name}&epsilon=0.1")
    markers = page.locator("#map .mark-symbol.role-mark path")
    assert "the cross and the dot" in page.inner_text("#landing") and markers.count() == 3
    report_page.select(epsilon=1)
    assert page.is_hidden("#landing") and markers.count() == 2


@pytest.mark.parametrize("address", ["punt-card.html", "punt-card.html#epsilon=0"])
def test_punt_card_prints_on_one_sheet(report_page, demo_home, address):
    report_page.open(demo_home, address)
    assert report_page.count_printed_sheets() == 1
