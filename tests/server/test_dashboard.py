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
        page.fill("[name=day]", "2024-03-08")
        wait_for(page, ".lede", "Nothing stands out")
        page.select_option("[name=window]", "6h")
        page.fill("[name=until]", "12:00")
        wait_for(page, "h1", "2024-03-08 06:00 to 12:00")
        page.fill("[name=term]", "weather")
        page.press("[name=term]", "Enter")
        wait_for(page, "h1", "weather")
        assert page.is_visible(".subject svg")
        page.click("#back")
        page.click("[name=latest]")
        wait_for(page, "h1", "2024-03-10")
        page.fill("[name=day]", "2020-01-01")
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
