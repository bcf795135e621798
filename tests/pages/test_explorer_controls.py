"""The explorer in a real browser, by mouse, finger and keyboard, on a desktop and on a phone."""

import numpy as np
import pandas as pd
import pytest
from browsing import MARKUP, fits_the_screen, saved, tab_to
from explored import questions
from matplotlib.image import imread
from playwright.sync_api import expect
from sklearn.neighbors import NearestNeighbors

from uncrease import explore
from uncrease._pages.explorer import page as page_module
from uncrease._pages.explorer.words import terms_of
from uncrease._tables.map.formatting import percent, rounded

pytestmark = [pytest.mark.slow, pytest.mark.native]
X, FRAME = questions()
WIDTHS = pytest.mark.parametrize("width", [1200, 390])


@pytest.fixture(scope="module")
def explorer():
    return explore(X, FRAME)


def places(page):
    """Give each row's place in the window."""
    page.locator("#chart").scroll_into_view_if_needed()
    box = page.locator("#chart").bounding_box()
    own = page.evaluate("Array.from(data.x, (_, row) => picture.placeOf(row))")
    return np.add(own, [box["x"], box["y"]])


def drag(page, *path):
    page.mouse.move(*path[0])
    page.mouse.down()
    for place in path[1:]:
        page.mouse.move(*place, steps=3)
    page.mouse.up()


def lasso(page, rows):
    own = places(page)[rows]
    (left, top), (right, bottom) = own.min(0) - 4, own.max(0) + 4
    drag(page, (left, top), (right, top), (right, bottom), (left, bottom))


def names_on_the_picture(page):
    return set(page.evaluate("new Promise(requestAnimationFrame).then(() => picture.written)"))


@WIDTHS
def test_a_lasso_gives_the_figures_of_pandas_and_exports_its_rows(open_page, explorer, width):
    page, inside = open_page(explorer, width), FRAME["topic"] == "refund"
    page.click("#lasso")
    lasso(page, inside)
    expect(page.locator("#size")).to_contain_text("120 rows, which is 20% of all")
    means = [rounded(own["amount"].mean()) for own in (FRAME[inside], FRAME[~inside])]
    traits = ["topic refund in 100%, against 0%", "amount high: {}, against {}".format(*means)]
    expect(page.locator("#traits div")).to_have_text(traits)
    for line in page.locator("#words div").all():
        has = FRAME["text"].str.contains(term := line.locator("b").inner_text())
        assert (
            line.inner_text()
            == f"{term} in {percent(has[inside].mean())}, against {percent(has[~inside].mean())}"
        )
    expect(page.locator("#words b").first).to_have_text("refund")
    exported = pd.read_csv(saved(page, page.locator("#export")), index_col="position")
    pd.testing.assert_frame_equal(
        exported[list(FRAME)], FRAME[inside], check_names=False, check_index_type=False
    )
    assert fits_the_screen(page)
    page.click("#clear")
    expect(page.locator("#rows")).to_be_hidden()
    page.click("#lasso")
    page.keyboard.down("Shift")
    lasso(page, FRAME["topic"] == "password")
    expect(page.locator("#words b").first).to_have_text("password")


@WIDTHS
def test_pointing_reads_a_row_and_a_click_gives_its_true_neighbours(open_page, explorer, width):
    page = open_page(explorer, width)
    own = places(page)
    row = int(NearestNeighbors(n_neighbors=1).fit(own).kneighbors()[0].argmax())
    page.mouse.move(*own[row])
    expect(page.locator("#tip div")).to_have_text(FRAME["text"][row])
    (page.mouse.click if width > 500 else page.touchscreen.tap)(*own[row])
    nearest = NearestNeighbors(n_neighbors=10).fit(X.astype(float)).kneighbors()[1][row]
    expect(page.locator("#neighbours button")).to_have_text(FRAME["text"][nearest].tolist())
    page.locator("#neighbours button").first.click()
    expect(page.locator("#row")).to_have_text(FRAME["text"][nearest[0]])
    page.locator("#chosen .entry").click()
    expect(page.locator("#chosen")).to_contain_text("You can type over its name")
    page.locator("#rows tr").nth(2).click()
    expect(page.locator("#neighbours li")).to_have_count(10)


@WIDTHS
def test_the_picture_moves_zooms_and_shows_finer_names(open_page, explorer, width):
    page = open_page(explorer, width)
    start, names = places(page), names_on_the_picture(page)
    assert len(names) == 4
    drag(page, start[0], start[0] + [30, -20])
    np.testing.assert_allclose(places(page) - start, [[30, -20]] * 600, atol=1.5)
    page.mouse.wheel(0, -600)
    page.wait_for_function("() => picture.zoom > 3")
    np.testing.assert_allclose(places(page)[0], start[0] + [30, -20], atol=6)
    assert names_on_the_picture(page) - names
    page.click("#in-view")
    assert 0 < int(page.locator("#size").inner_text().split()[0]) < 600
    for button, zoom in (("#fit", 1), ("#zoom-in", 2), ("#zoom-out", 1)):
        page.click(button)
        assert page.evaluate("picture.zoom") == zoom
    x, y = places(page).mean(0)
    fingers = page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 20), ("touchMove", 40), ("touchMove", 60)):
        points = [{"x": x + side * apart, "y": y, "id": side + 1} for side in (-1, 1)]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function("() => picture.zoom > 2.5")


@WIDTHS
def test_colours_levels_search_and_the_saved_picture(open_page, explorer, width):
    page = open_page(explorer, width)
    page.select_option("#view", "amount")
    expect(page.locator("#key .ramp span").last).to_have_text(rounded(FRAME["amount"].max()))
    page.select_option("#view", "shop")
    page.locator("#key .entry", has_text="north").click()
    expect(page.locator("#size")).to_contain_text(f"{(FRAME['shop'] == 'north').sum()} rows")
    page.click("#clear")
    page.click("#misleads")
    expect(page.locator("#key")).to_contain_text("true neighbours")
    page.click("#confused button")
    expect(page.locator("#view")).to_have_value("topic")
    expect(page.locator("#size")).to_contain_text("240 rows")
    page.locator(".among .entry").first.click()
    expect(page.locator("#size")).to_contain_text("120 rows")
    page.select_option("#view", "clusters")
    page.select_option("#count", "10")
    expect(page.locator("#key .entry")).to_have_count(10)
    page.fill("#search", "PASSWORD")
    expect(page.locator("#chosen h2")).to_have_text("Found 120 rows")
    page.fill("#search", "customer 17")
    expect(page.locator("#row")).to_have_text(FRAME["text"][17])
    page.fill("#search", "albatross")
    expect(page.locator("#chosen h2")).to_have_text("Found 0 rows")
    page.fill("#search", "")
    expect(page.locator("#overview")).to_be_visible()
    assert imread(saved(page, page.locator("#save")), "png")[..., :3].std() > 0.03


@WIDTHS
def test_every_control_works_by_keyboard(open_page, explorer, width):
    page = open_page(explorer, width)
    press = page.keyboard.press
    for button in ("#save-page", "#save-names"):
        assert saved(page, tab_to(page, button), "Enter").stat().st_size > 20
    tab_to(page, "#view").press("ArrowDown")
    expect(page.locator("#key h3")).to_have_text("topic")
    press("Home")
    tab_to(page, "#count").press("ArrowDown")
    expect(page.locator("#key .entry")).to_have_count(10)
    tab_to(page, "#lasso").press("Space")
    expect(page.locator("#lasso")).to_have_attribute("aria-pressed", "true")
    tab_to(page, "#in-view").press("Enter")
    expect(page.locator("#size")).to_contain_text("600 rows")
    assert saved(page, tab_to(page, "#save"), "Enter").read_bytes().startswith(b"\x89PNG")
    tab_to(page, "#chart")
    seen = set()
    for key in ("+", "ArrowLeft", "ArrowUp", "-", "ArrowRight", "ArrowDown", "0"):
        press(key)
        seen.add(str(page.evaluate("picture.placeOf(0)")))
    assert len(seen) == 7
    press("Enter")
    for button, zoom in (("#zoom-in", 2), ("#zoom-out", 1), ("#fit", 1)):
        tab_to(page, button).press("Enter")
        assert page.evaluate("picture.zoom") == zoom
    assert len(pd.read_csv(saved(page, tab_to(page, "#export"), "Enter"))) == 11
    text = tab_to(page, "#neighbours button").inner_text()
    press("Enter")
    expect(page.locator("#row")).to_have_text(text)
    press("Escape")
    expect(page.locator("#misleads")).to_be_focused()
    tab_to(page, "#key .entry").press("Enter")
    press("Shift+Tab")
    page.keyboard.type("mine")
    assert "mine" in names_on_the_picture(page)
    tab_to(page, "#rows button").press("Enter")
    expect(page.locator("#chosen .entry")).to_contain_text("mine")
    tab_to(page, "#clear").press("Enter")
    tab_to(page, "#search").press_sequentially("refund")
    expect(page.locator("#chosen h2")).to_have_text("Found 120 rows")


def test_markup_stays_text_in_the_page_its_copy_and_its_exports(open_page, tmp_path):
    cells = np.array([*MARKUP, "=HYPERLINK(1)"])[np.arange(600) % 5]
    frame = pd.DataFrame(
        {MARKUP[0]: cells, MARKUP[1]: [f"{own} {i} x" for i, own in enumerate(cells)]}
    )
    page = open_page(explore(X, frame, text=MARKUP[1], label=MARKUP[0], title=MARKUP[1]))
    page.select_option("#view", "clusters")
    page.locator("#key .entry").first.click()
    page.fill("#chosen input", MARKUP[1])
    page.mouse.move(*places(page)[0])
    exported = pd.read_csv(saved(page, page.locator("#export")))
    assert set(exported[MARKUP[0]]) == {MARKUP[3], "'=HYPERLINK(1)"}
    assert pd.read_csv(saved(page, page.locator("#save-names")))["name"][0] == MARKUP[1]
    assert page.locator("img, h1 b").count() == 0
    page = open_page(saved(page, page.locator("#save-page")).rename(tmp_path / "copy.html"))
    page.select_option("#view", "clusters")
    expect(page.locator("#key .entry span").first).to_have_text(MARKUP[1])
    expect(page.locator("h1")).to_have_text(MARKUP[1])


def test_the_page_finds_the_words_that_python_does(open_page, explorer):
    texts = ["It’s a Café-crème, isn't it? 42 «Ünï» №5", "忘记密码。ok", "नमस्ते दुनिया", ""]
    found = open_page(explorer).evaluate("own => own.map((text) => [...termsOf(text)])", texts)
    assert list(map(set, found)) == list(map(terms_of, texts))


@pytest.mark.parametrize("rows", [True, False])
@pytest.mark.parametrize("count", [1, 2, 5, 40])
def test_few_rows_and_no_rows_make_a_page(open_page, count, rows):
    page = open_page(explore(X[:count], FRAME[:count], rows=rows))
    page.mouse.click(*places(page)[0])
    expect(page.locator("#chosen")).to_be_visible()
    assert page.locator("#search").is_visible() == page.locator("#export").is_visible() == rows
    page.click("#in-view")
    expect(page.locator("#size")).to_contain_text("100% of all")


def test_a_page_with_a_sample_of_the_cells_says_what_its_figures_rest_on(open_page, monkeypatch):
    monkeypatch.setattr(page_module, "PAGE_BYTES", 30_000)
    page = open_page(explore(X, FRAME))
    page.click("#lasso")
    lasso(page, FRAME["topic"] == "refund")
    exported = pd.read_csv(saved(page, page.locator("#export"))).dropna()
    expect(page.locator("#size")).to_contain_text(f"holds the cells of {len(exported)},")
    expect(page.locator("#traits")).to_contain_text(f"high: {rounded(exported['amount'].mean())},")


def test_a_notebook_displays_the_page(browser, explorer):
    page = browser.new_page()
    page.set_content(explorer._repr_html_())
    expect(page.frame_locator("iframe").locator("#key .entry")).to_have_count(4)
    page.close()
