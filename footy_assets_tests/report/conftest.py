"""Headless Chromium, which fails a test on any console error and on any request outside the report's directory."""

import csv
import re
import shutil
from functools import partial
from urllib.parse import parse_qsl

import duckdb
import pytest

from footy_assets.report.build import build_report
from footy_assets.storage.home import Home
from footy_assets_tests.home_helpers import query

PHONE_VIEWPORT = {"width": 360, "height": 740}


class ReportPage:
    """A browser tab with a report open."""

    def __init__(self, page):
        self.page, self.errors, self.base_url = page, [], None
        page.on("console", lambda message: message.type in ("error", "warning") and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("dialog", lambda dialog: (self.errors.append(f"a dialog: {dialog.message}"), dialog.dismiss()))
        page.on("request", self._check_request)

    def open(self, home, address, phone=False):
        if phone:
            self.page.set_viewport_size(PHONE_VIEWPORT)
        self.base_url = home.report.as_uri()
        self.page.goto(f"{self.base_url}/{address}")
        return self.wait_for_render()

    def wait_for_render(self):
        # A change of the fragment starts its render in a later task, so let pending events run first.
        self.page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))")
        self.page.wait_for_selector("main[aria-busy=false]")
        return self.page

    def select(self, **values):
        for name, value in values.items():
            self.page.select_option(f"select[name={name}]", str(value))
            self.wait_for_render()

    def click_link(self, selector, page_name):
        self.page.locator(selector).first.click()
        self.page.wait_for_url(f"**/{page_name}.html*")
        return self.wait_for_render()

    def navigate_back(self):
        self.page.go_back()
        return self.wait_for_render()

    def set_my_team(self, text):
        self.page.fill("#my-team", text)
        self.page.press("#my-team", "Enter")
        self.wait_for_render()

    def get_parameters(self):
        return dict(parse_qsl(self.page.evaluate("location.hash.slice(1)"), keep_blank_values=True))

    def get_column(self, table_id, label):
        labels = self.page.locator(f"#{table_id} th").all_text_contents()
        return self.page.locator(f"#{table_id} td:nth-child({labels.index(label) + 1})").all_text_contents()

    def get_numbers(self, selector):
        texts = self.page.locator(selector).all_text_contents()
        return [float(text.replace("−", "-").replace(",", "").rstrip("%")) for text in texts]

    def count_printed_sheets(self):
        """Return the larger of the sheet counts on Letter and on A4."""
        pdfs = [self.page.pdf(format=paper) for paper in ("Letter", "A4")]
        return max(len(re.findall(rb"/Type\s*/Page\b", pdf)) for pdf in pdfs)

    def download_csv(self, table_id):
        with self.page.expect_download() as download:
            self.page.click(f"#{table_id} .csv")
        with download.value.path().open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def _check_request(self, request):
        if not request.url.startswith((self.base_url, "data:", "blob:")):
            self.errors.append(f"a request for {request.url}")


@pytest.fixture
def report_page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(15_000)
        report_page = ReportPage(context.new_page())
        yield report_page
    assert report_page.errors == []


@pytest.fixture(scope="session")
def query_demo(demo_home):
    """Returns the rows of a query on the demo's warehouse."""
    return partial(query, demo_home)


@pytest.fixture(scope="session")
def season(query_demo):
    """The demo's last complete season."""
    return query_demo("select max(season) from season_coverage where is_complete")[0][0]


@pytest.fixture(scope="session")
def create_modified_demo(demo_home, tmp_path_factory):
    """Copies the demo's home, runs SQL `statements` on its warehouse and `prepare(home)`, and rebuilds its report."""

    def create(statements, prepare=lambda home: None):
        home = Home.open(tmp_path_factory.mktemp("modified") / "home")
        shutil.copytree(demo_home.path, home.path, ignore=shutil.ignore_patterns("simulated", "dagster", "dbt"))
        with duckdb.connect(home.warehouse) as connection:
            connection.execute(statements)
        prepare(home)
        build_report(home)
        return home

    return create
