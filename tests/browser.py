"""Real Chromium, for the tests of every page."""

import os
import shutil

import pytest

_QUIET = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-first-run"),
)
PHONE = {"width": 360, "height": 740}
A4 = {"width": 642, "height": 986}  # inside the margins
DESK = {"width": 1100, "height": 900}


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return os.environ.get("GRADER_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET)


@pytest.fixture(scope="module")
def chromium():
    if not find_chromium():
        reason = "No Chromium was found. Put it on PATH, or set GRADER_CHROMIUM to its path."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Open a file. The test fails if the page ever logs an error or asks for anything else."""
    context = chromium.new_context(offline=True, permissions=["clipboard-read"])
    faults = []
    files = set()

    def on_request(request):
        if request.url not in files and not request.url.startswith(("data:", "blob:")):
            faults.append(f"request for {request.url}")

    context.on("request", on_request)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on(
        "console", lambda line: line.type in ("error", "warning") and faults.append(line.text)
    )

    def open_file(path, viewport=DESK):
        files.add(path.resolve().as_uri())
        page = context.new_page()
        page.set_viewport_size(viewport)
        page.goto(path.resolve().as_uri())
        return page

    yield open_file
    context.close()
    assert faults == []


@pytest.fixture
def show(open_page, tmp_path):
    def show_html(html, viewport=DESK, name="page.html"):
        (tmp_path / name).write_text(html, encoding="utf-8")
        return open_page(tmp_path / name, viewport)

    return show_html


def accessibility_faults(page, *, contrast=True):
    """Everything that axe-core finds, of any impact."""
    from axe_playwright_python.sync_playwright import Axe

    options = {"resultTypes": ["violations"], "rules": {"color-contrast": {"enabled": contrast}}}
    violations = Axe().run(page, options=options).response["violations"]
    return [(fault["id"], fault["impact"], fault["nodes"][0]["html"][:200]) for fault in violations]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def cut_off_formulas(page):
    """Those with any piece outside their paragraph."""
    return page.evaluate("""() => [...document.querySelectorAll("math")].filter((math) => {
        const room = math.closest("p, label, .reading, dd, td, th").getBoundingClientRect();
        return [...math.querySelectorAll("*")].some((piece) => {
            const { left, right } = piece.getBoundingClientRect();
            return left < room.left - 1 || right > room.right + 1;
        });
    }).map((math) => math.textContent)""")
