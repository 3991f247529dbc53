import signal
import sys

import httpx
import pytest
from browsers import chromium, visit
from servers import TOKEN, rows, searches, serving, write

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def locked(browser, tmp_path_factory):
    with serving(write(tmp_path_factory.mktemp("served") / "searches.csv", searches()), token=TOKEN) as client:
        yield str(client.base_url)


def sign_in(page, token=TOKEN):
    page.fill("#token", token)
    page.press("#token", "Enter")


def wait_for(page, selector, text):
    page.locator(selector, has_text=text).first.wait_for()


def test_the_list_refreshes_itself_and_keeps_the_readers_place(browser, tmp_path):
    with serving(tmp_path) as client, visit(browser, str(client.base_url), locale="en") as page:
        wait_for(page, "main .empty", "no rows yet")
        client.post("/api/documents", json=searches())
        wait_for(page, ".term", "停电")
        page.click(".story summary")
        page.select_option("[name=sort]", "term")
        page.fill("[name=filter]", "s")
        client.post("/api/documents", json=rows(10, **{MARKUP: 200}))
        wait_for(page, ".term", MARKUP)
        assert page.locator(".story:visible .term").all_inner_texts() == [MARKUP, "spam"]
        assert page.locator(".story:not([open]) .term").all_text_contents() == ["spam"]
        assert page.evaluate("document.activeElement.name") == "filter"


def test_time_window_method_and_explanation(browser, locked):
    with visit(browser, locked, locale="en") as page:
        sign_in(page)
        wait_for(page, "h1", "2024-03-10")
        page.select_option("[name=method]", "bayes")
        wait_for(page, ".facts", "bayes")
        page.select_option("[name=history]", "7d")
        wait_for(page, ".facts", "2024-03-03 to 2024-03-09")
        page.fill("[type=date]", "2024-03-08")
        wait_for(page, ".lede", "Nothing stands out")
        page.select_option("[name=window]", "6h")
        page.fill("[type=time]", "12:00")
        wait_for(page, "h1", "2024-03-08 06:00 to 12:00")
        page.fill("[name=term]", "weather")
        page.press("[name=term]", "Enter")
        wait_for(page, "h1", "weather")
        assert page.is_visible(".subject svg")
        page.click("#back")
        page.click("[data-clear=at]")
        wait_for(page, "h1", "2024-03-10")
        page.fill("[type=date]", "2020-01-01")
        wait_for(page, "main .empty", "2024-03-01")


def test_a_wrong_token_is_asked_for_again_and_the_right_one_is_kept(browser, locked):
    with visit(browser, locked, locale="zh-CN", expected="401") as page:
        sign_in(page, "wrong")
        wait_for(page, "#problem", "令牌不正确")
        sign_in(page)
        wait_for(page, ".kicker", "热词报告")
        page.reload()
        wait_for(page, ".term", "停电")
        assert not page.is_visible("#sign-in")


def post(client, page, **counts):
    """Adds rows, and waits until the page has the first of their terms."""
    client.post("/api/documents", json=rows(10, **counts))
    page.evaluate("update()")
    wait_for(page, ".term", next(iter(counts)))


@pytest.fixture
def live(browser, tmp_path):
    with serving(tmp_path) as client:
        client.post("/api/documents", json=searches() + rows(10, 公司=30))
        with visit(browser, str(client.base_url), locale="zh-CN", viewport={"width": 1000, "height": 900}) as page:
            wait_for(page, ".term", "停电")
            yield client, page


def test_every_choice_survives_a_reload_a_link_the_other_language_and_back(browser, locked):
    def choices(page):
        return [page.input_value(each) for each in ("[type=date]", "[name=window]", "[name=method]", "[name=filter]")]

    with visit(browser, locked, locale="en") as page:
        sign_in(page)
        page.fill("[type=date]", "2024-03-10")
        page.select_option("[name=window]", "7d")
        page.select_option("[name=method]", "bayes")
        wait_for(page, ".facts", "bayes")
        page.fill("[name=filter]", "spa")
        link = page.evaluate("location.href")
        assert link.endswith("/?at=2024-03-10&window=7d&method=bayes&filter=spa")
        for arrive in (page.reload, lambda: page.goto(link + "&from=chat"), lambda: page.click("#language")):
            arrive()
            wait_for(page, ".facts", "bayes")
            assert page.inner_text("h1").startswith("2024-03-04")
            assert choices(page) == ["2024-03-10", "7d", "bayes", "spa"]
            assert page.locator(".story:visible .term").all_inner_texts() == ["spam"]
        page.select_option("[name=method]", "newton")
        wait_for(page, ".facts", "newton")
        page.go_back()
        wait_for(page, ".facts", "bayes")
        assert choices(page) == ["2024-03-10", "7d", "bayes", "spa"]
        page.goto(locked + "?window=2d&top=1")
        wait_for(page, "h1", "2024-03-09 to 2024-03-10")
        assert (page.input_value("[name=window]"), page.is_visible("[name=top]")) == ("2d", True)


def test_an_update_does_not_break_into_pinyin(live):
    client, page = live
    page.focus("[name=filter]")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "gong", "selectionStart": 4, "selectionEnd": 4})
    post(client, page, gong=90)
    keyboard.send("Input.insertText", {"text": "公司"})
    assert page.input_value("[name=filter]") == "公司"
    assert page.locator(".story:visible .term").all_inner_texts() == ["公司"]


@pytest.mark.parametrize("order", ["score", "count"])
def test_an_update_keeps_the_focus_the_selection_and_the_open_story_where_they_are(order, live):
    client, page = live
    page.select_option("[name=sort]", order)
    story = page.locator(".story", has=page.locator(".term", has_text="停电"))
    story.locator("summary").focus()
    story.locator(".term").evaluate("term => getSelection().selectAllChildren(term)")
    top = story.bounding_box()["y"]
    post(client, page, flood=400, fire=300)
    assert story.locator("summary").evaluate("summary => summary === document.activeElement")
    assert page.evaluate("String(getSelection())") == "停电"
    assert story.bounding_box()["y"] == pytest.approx(top, abs=1)
    assert page.locator(".story .term").first.inner_text() == "flood"


def test_the_filter_outlasts_a_day_without_rows(live):
    _, page = live
    page.fill("[name=filter]", "公")
    page.fill("[type=date]", "2020-01-01")
    wait_for(page, "main > .empty", "“日期”")
    page.click("[data-clear=at]")
    wait_for(page, ".term", "公司")
    assert page.locator(".story:visible .term").all_inner_texts() == ["公司"]
    assert page.get_attribute("a[href^=board]", "href") == "board?lang=zh"


@pytest.mark.skipif(sys.platform == "win32", reason="No process can be paused.")
def test_a_server_that_hangs_leaves_no_list_looking_live(live):
    client, page = live
    client.process.send_signal(signal.SIGSTOP)
    wait_for(page, ".stale #problem", "没有响应")
    client.process.send_signal(signal.SIGCONT)
    page.wait_for_selector("body:not(.stale)")
    assert page.text_content("#problem") == ""


def test_signing_in_is_tried_again(browser, locked):
    with visit(browser, locked, locale="en", expected="ERR_INTERNET_DISCONNECTED") as page:
        page.context.set_offline(True)
        sign_in(page)
        wait_for(page, "#problem", "Trying again")
        page.context.set_offline(False)
        wait_for(page, ".term", "停电")
        assert not page.is_visible("#sign-in")


@pytest.mark.parametrize(
    ("query", "accepted", "lang"),
    [("zh-CN", "en", "zh-CN"), ("ZH_tw", "", "zh-CN"), ("fr", "de, zh;q=0.8", "zh-CN"), ("en-GB", "zh", "en")],
)
def test_any_language_gives_a_page(query, accepted, lang, locked):
    page = httpx.get(locked, params={"lang": query}, headers={"Accept-Language": accepted}, trust_env=False)
    assert f'<html lang="{lang}">' in page.text


def test_a_reader_is_told_of_no_parameter_and_no_path(tmp_path):
    file = write(tmp_path / "searches.csv", searches())
    with serving(file) as client:
        assert client.get("/view/en?term=x&by=channel").status_code == 200
        assert client.get("/view/zh?top=x").json() == {"detail": "“榜单条数”不能取这个值。"}
        file.unlink()
        assert client.get("/view/zh").json()["detail"].startswith("服务器暂时无法读取数据")
        assert "searches.csv" in client.get("/api/rank").text
