"""The app in a browser."""

import io
import sqlite3
import zipfile
from contextlib import closing

import polars as pl
import pytest
import xlsxwriter
from browsers import chromium, visit
from playwright.sync_api import expect
from servers import TOKEN, rows, searches, serving

from hotterms import demo

MARKUP = "<img src=x onerror=alert(1)>"
LOG = pl.DataFrame(searches())
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def address():
    with serving() as client:
        yield str(client.base_url)


@pytest.fixture
def page(browser, address):
    with visit(browser, address, locale="en") as opened:
        yield opened


def open_files(page, files, button="#start [type=file]"):
    contents = {
        name: each.write_csv().encode() if isinstance(each, pl.DataFrame) else each for name, each in files.items()
    }
    page.set_input_files(button, [{"name": name, "mimeType": "", "buffer": each} for name, each in contents.items()])


def expect_terms(page, *terms):
    hot = page.locator(".story.hot .term")
    for term in terms:
        expect(hot.get_by_text(term, exact=True)).to_have_count(1)
    expect(hot).to_have_count(len(terms))


def act(page, action, term):
    row = page.locator(".story", has=page.get_by_text(term, exact=True)).first
    row.locator(".line").hover()
    row.locator(f"[data-act={action}]").click()


def downloaded(page, button):
    with page.expect_download() as saved:
        page.click(button)
    return saved.value.path().read_bytes()


def add_condition(page, name, column, sign, value):
    box = page.locator(f".conditions[data-option={name}]")
    box.get_by_label("Column").select_option(column)
    box.get_by_label("Comparison").select_option(sign)
    box.get_by_label("Value").fill(value)
    box.get_by_role("button", name="Add").click()


def test_a_dropped_file_shows_its_columns_window_and_stories_and_can_be_taken_away(browser, address):
    with visit(browser, address, locale="zh-CN") as page:
        expect(page.locator("#start")).to_contain_text("1 GiB")
        dropped = page.evaluate_handle(
            "text => { const data = new DataTransfer(); data.items.add(new File([text], '评论.csv')); return data; }",
            demo.comments().write_csv(),
        )
        page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
        expect(page.locator(".story.hot", has_text="云朵芋泥挞").first).to_be_visible()
        assert page.locator(".sample th").all_inner_texts() == ["time 时间列", "text 文本列", "user 作者列", "channel"]
        assert page.locator(".sample tr").count() == 5
        assert page.inner_text("[name=window] option:checked") == "自动：1 天"

        assert "云朵芋泥挞" in downloaded(page, "[data-save=html]").decode()
        assert "云朵芋泥挞" in pl.read_csv(downloaded(page, "[data-save=csv]"))["term"]
        workbook = zipfile.ZipFile(io.BytesIO(downloaded(page, "[data-save=xlsx]")))
        assert "词语" in workbook.read("xl/sharedStrings.xml").decode()
        assert downloaded(page, "main button:has-text('PNG') >> nth=0").startswith(b"\x89PNG")


def test_columns_and_rows_can_be_chosen_and_each_choice_is_a_step_back(page):
    open_files(page, {"log.csv": LOG.with_columns(other=pl.col("term") + "!")})
    expect_terms(page, "停电", "spam")
    page.select_option("select[name=term]", "other")
    expect_terms(page, "停电!", "spam!")
    page.select_option("select[name=by]", "channel")
    expect(page.locator("main .list")).to_have_count(2)
    add_condition(page, "where", "channel", "!=", "a")
    expect(page.locator("main .list")).to_have_count(1)
    page.reload()
    page.get_by_label("Remove channel!=a").click()
    expect(page.locator("main .list")).to_have_count(2)
    for _ in range(4):
        page.go_back()
    expect_terms(page, "停电", "spam")
    assert page.input_value("select[name=term]") == ""


def two_sheets():
    with xlsxwriter.Workbook(content := io.BytesIO()) as workbook:
        LOG.head(100).write_excel(workbook, "Old")
        LOG.write_excel(workbook, "New")
    return {"log.xlsx": content.getvalue()}


def two_tables():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript('CREATE TABLE users (name); CREATE TABLE "my ""log""" (time, term, channel)')
        db.executemany('INSERT INTO "my ""log""" VALUES (?, ?, ?)', LOG.rows())
        db.commit()
        return {"site.db": db.serialize()}


def with_times(pattern, replacement):
    return {"log.csv": LOG.with_columns(pl.col("time").str.replace(pattern, replacement))}


@pytest.mark.parametrize(
    ("files", "control", "answer"),
    [
        (two_sheets, "sheet", "New"),
        (two_tables, "table", 'my "log"'),
        (lambda: with_times(r"2024-03-(\d\d)", "${1}/03/2024"), "date_order", "dmy"),
        (lambda: with_times(r"2024-03-(\d\d)", "3月${1}日"), "year", "2024"),
        (lambda: with_times("2024-03-01", "soon"), "allow_skipped", True),
        (lambda: {"log.csv": LOG.select("time", left="term", right="term")}, "term", "right"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_the_reader_would_ask_is_asked_with_a_control(files, control, answer, page):
    open_files(page, files())
    field = page.locator(f".question [name={control}]")
    expect(field).to_be_visible()
    assert "--" not in page.inner_text(".question")
    if answer is True:
        field.click()
    elif control == "year":
        field.fill(answer)
        field.press("Enter")
    else:
        field.select_option(answer)
    expect_terms(page, "停电", "spam")
    assert page.locator(f"#files [name={control}]").count() == 1


def test_files_are_added_removed_and_replaced(page):
    late = pl.col("time") >= "2024-03-10"
    open_files(page, {f"{MARKUP}.csv": LOG.filter(~late)})
    expect(page.locator("h1").last).to_have_text("2024-03-09")
    open_files(page, {"late.csv": LOG.filter(late)}, "[data-files=more]")
    expect_terms(page, "停电", "spam")
    page.get_by_label("Remove late.csv").click()
    expect(page.locator(".chip")).to_have_text([f"{MARKUP}.csv×"])
    page.fill("[type=date][name=at]", "2020-01-01")
    expect(page.locator("nav .asked [type=date]")).to_be_visible()
    open_files(page, {"picture.csv": b"\x89PNG\r\n"})
    expect(page.locator(".question")).to_contain_text("picture.csv is a picture")
    assert page.input_value("[type=date][name=at]") == ""


def test_a_click_ignores_or_merges_and_the_lists_are_saved_and_loaded(page):
    odd = {"断电": 70, "/api/": 60, "13812345678": 40, "my api": 30}
    open_files(page, {"log.csv": pl.DataFrame(searches() + rows(10, **odd))})
    for term in ("spam", "/api/", "138******78"):
        act(page, "ignore", term)
        expect(page.locator(".story .term", has_text=term)).to_have_count(0)
    page.click("#notice button")
    expect(page.locator(".story .term", has_text="138")).to_have_count(1)
    page.go_forward()
    act(page, "merge", "停电")
    act(page, "merge", "断电")
    expect_terms(page, "停电", "my api")
    expect(page.locator(".story[data-term=停电] .count")).to_contain_text("150")

    page.click("#language")
    expect(page.locator("#word-count")).to_have_text("忽略词 3 · 合并词 1")
    page.click("#word-lists summary")
    saved = {name: downloaded(page, f"[data-keep={name}]") for name in ("ignore", "merge")}
    assert saved["merge"].decode("utf-8-sig") == "停电, 断电\n"
    for name in saved:
        page.fill(f"[data-list={name}]", "")
        page.locator(f"[data-list={name}]").blur()
    expect(page.locator(".story.hot")).to_have_count(6)
    for name, content in saved.items():
        open_files(page, {"list.txt": content}, f"[data-load={name}]")
    expect_terms(page, "停电", "my api")


def test_a_term_that_holds_a_separator_is_merged_saved_loaded_and_tracked(page):
    city, query = 'Portland, "OR"', "q=a|b、c"
    open_files(page, {"log.csv": pl.DataFrame(searches() + rows(10, **{city: 70, query: 60}))})
    act(page, "merge", city)
    act(page, "merge", query)
    expect_terms(page, "停电", "spam", city)
    page.click("#word-lists summary")
    saved = downloaded(page, "[data-keep=merge]")
    page.go_back()
    expect_terms(page, "停电", "spam", city, query)
    open_files(page, {"list.txt": saved}, "[data-load=merge]")
    expect_terms(page, "停电", "spam", city)
    act(page, "track", city)
    expect(page.locator(".courses td b")).to_have_text([city])
    expect(page.locator(".courses td.n").first).to_have_text("130")


def test_an_ignored_story_does_not_return_under_another_of_its_terms(page):
    open_files(page, {"comments.csv": demo.comments()})
    act(page, "ignore", "云朵芋泥挞")
    expect(page.locator(".story .term")).to_have_text(["小程序闪退", "烘焙课"])
    expect(page.locator("#notice")).to_contain_text("云朵芋泥挞 · ")
    page.click("#notice button")
    expect_terms(page, "云朵芋泥挞", "小程序闪退")


def test_a_row_leads_to_its_explanation_and_a_tab_to_the_timeline(page):
    open_files(page, {"log.csv": LOG})
    act(page, "explain", "停电")
    expect(page.locator("main h1")).to_have_text("停电")
    page.click("button[data-view=timeline]")
    assert not page.is_visible("[type=date][name=at]")
    page.fill("[name=start]", "2024-03-08")
    expect(page.locator("main h1")).to_have_text("2024-03-08 to 2024-03-10")
    assert "2024-03-08 to 2024-03-10" in downloaded(page, "[data-save=html]").decode()


def test_terms_are_tracked_and_sides_compared(page):
    open_files(
        page,
        {
            "log.csv": LOG.with_columns(
                stars=pl.when(pl.col("term") == "spam").then(1).otherwise(pl.int_range(pl.len()) % 5 + 1)
            )
        },
    )
    act(page, "track", "停电")
    expect(page.locator(".courses td b")).to_have_text(["停电"])
    page.fill("[name=terms]", "停电，spam、news")
    page.press("[name=terms]", "Enter")
    expect(page.locator(".courses td b")).to_have_text(["停电", "spam", "news"])
    page.click("button[data-view=compare]")
    expect(page.locator("#setup .empty")).to_contain_text("Add a condition")
    add_condition(page, "this", "stars", ">", "7")
    expect(page.locator(".question")).to_contain_text("No row meets “These rows”")
    page.get_by_label("Remove stars>7").click()
    add_condition(page, "this", "stars", "<=", "1")
    expect(page.locator(".side.this .term").first).to_have_text("spam")
    act(page, "ignore", "spam")
    expect(page.locator(".side.this .term", has_text="spam")).to_have_count(0)
    assert downloaded(page, "[data-save=xlsx]").startswith(b"PK")


def test_the_token_is_asked_for_first_and_files_that_are_gone_are_asked_for_again(browser):
    with serving(token=TOKEN) as client, visit(browser, str(client.base_url), locale="en", expected="404") as page:
        assert not page.is_visible(".drop")
        page.fill("#token", TOKEN)
        page.press("#token", "Enter")
        expect(page.locator(".drop")).to_be_visible()
        open_files(page, {"log.csv": LOG})
        expect_terms(page, "停电", "spam")
        page.goto(f"{client.base_url}/?file=of-an-earlier-run")
        expect(page.locator("#problem")).to_contain_text("Drop them again")
        assert page.is_visible(".drop")
