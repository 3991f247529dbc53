import base64
import itertools
import re
from dataclasses import replace
from datetime import datetime, timedelta

import polars as pl
import pytest
from browsers import chromium, visit
from made_findings import KINDS, NOTE, START, noted, ranking, row, timeline

import hotterms
from hotterms import Error
from hotterms.model.findings import Cooled, Segment, Span, Story
from hotterms.model.messages import Note
from hotterms.options import METHODS
from hotterms.output import labels
from hotterms.output.masking import anonymous
from hotterms.output.report import charts, outline, to_html, to_notebook
from hotterms.output.report.phrases import Phrases
from hotterms.output.report.quotes import quote

HOSTILE = '</script><script>alert(1)</script><img src="x" onerror="alert(2)">{{ 7*7 }}\'"<!--'
RED_PIXELS = """async (png) => {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (each) => each.charCodeAt())]));
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  return data.filter((red, at) => at % 4 == 0 && red > data[at + 1] + 100).length;
}"""
STORIES = [
    row("酱香拿铁", 1, 90, related=["瑞幸"], examples=["今天喝了酱香拿铁"]),
    row("Silicon Valley Bank", 2, 300, score=6.0, expected=40.0),
    row("Apple", 3, 9, hot=False),
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def opened(browser, tmp_path):
    def open_page(findings, **settings):
        path = tmp_path / "report.html"
        path.write_text(findings if isinstance(findings, str) else to_html(findings, lang="en"), "utf-8")
        return visit(browser, path.as_uri(), **settings)

    return open_page


def shown(page):
    return page.locator(".story:visible .term").all_inner_texts()


@pytest.mark.parametrize(
    ("text", "term", "expected"),
    [
        ("New gpt-4 is out", "GPT-4", "New <mark>gpt-4</mark> is out"),
        ("ＧＰＴ－４来了", "GPT-4", "<mark>ＧＰＴ－４</mark>来了"),
        ("颱風來了", "台风", "<mark>颱風</mark>來了"),
        ("台\u200b风", "台风", "<mark>台风</mark>"),
        ("learning from arni's talk", "arni", "learning from <mark>arni</mark>&#39;s talk"),
        ("AT&amp;T and C++", "AT&T", "<mark>AT&amp;T</mark> and C++"),
        ("C++, not C", "C++", "<mark>C++</mark>, not C"),
        ("买iphone 15  pro了", "iPhone 15 Pro", "买<mark>iphone 15 pro</mark>了"),
        ("İİ ß ﬁ storm", "storm", "İİ ß ﬁ <mark>storm</mark>"),
        ("地震又地震", "地震", "<mark>地震</mark>又<mark>地震</mark>"),
        ("a <mark> b", "mark", "a &lt;<mark>mark</mark>&gt; b"),
        ("no such word", "storm", "no such word"),
    ],
)
def test_highlighting(text, term, expected):
    assert quote(anonymous(text), term) == expected


@pytest.mark.parametrize("filler", ["无关的话。", "other words "])
def test_a_long_example_shows_the_part_around_the_term(filler):
    quoted = quote(filler * 5000 + "停电 " + filler * 5000, "停电")
    assert re.fullmatch(r"….{30,80}<mark>停电</mark>.{60,200}…", quoted)
    assert not re.search(r"\b(?!other\b|words\b|mark\b)[a-z]+", quoted)


@pytest.mark.parametrize("render", [to_html, to_notebook])
def test_a_page_names_no_author_and_no_path(render):
    findings = noted(row("storm", examples=["@someone storm"]), text="@someone pasted")
    findings.notes.append(Note("ranking.groups", count=1, names="/home/private/posts.csv, @someone"))
    assert not re.search("someone|private", render(findings))


@pytest.mark.parametrize(
    ("terms", "lang", "title"),
    [(["停电", "GPT-4"], None, "热词报告"), (["storm"], None, "Hot terms"), (["停电"], "en", "Hot terms")],
)
def test_the_language_follows_the_terms_unless_given(terms, lang, title):
    assert f"<title>{title}" in to_html(ranking(*map(row, terms)), lang=lang)


def test_the_summary_counts_a_story_once_and_names_the_leaders_group():
    html = to_html(ranking(row("storm", group="app"), row("storm", count=90, group="web"), by="channel"))
    assert re.search(r"One story stands out.*count of 90.*\s\(channel: web\)", html)


def test_the_heat_map_has_one_band_for_a_story_whose_name_changes():
    days = [row("quake", story=1)], [row("North quake", count=90, story=1), row("flood", 2, story=2)]
    html = to_html(timeline(*days))
    assert re.findall(r'class="band.*?title="(.*?)">(.*?)<', html) == [
        ("quake · North quake", "North quake"),
        ("flood", "flood"),
    ]


def test_an_unknown_language_is_refused():
    with pytest.raises(Error, match="en, zh"):
        to_html(ranking(), lang="fr")


def test_days_are_scaled_to_a_window_of_an_hour():
    hour = Span(START, START + timedelta(hours=1))
    days = ranking()
    findings = replace(days, window=hour, periods=[*days.periods[:-1], hour], voices=[2400] * 28 + [100])
    counts = labels.trend(row("storm", counts=[48] * 28 + [40]), findings).counts
    assert counts == [2] * 28 + [40]


def steady(days, **options):
    rows = [(START + timedelta(days=day), term) for day in range(days) for term in ["rain", "sun"] * 50]
    return hotterms.explain(pl.DataFrame(rows, schema=["time", "term"], orient="row"), "rain", **options)


@pytest.mark.parametrize(("days", "periods"), [(29, 4), (8, 2)], ids=["beside whole weeks", "alone"])
def test_a_leftover_day_is_not_drawn_as_a_week(days, periods):
    found = steady(days, window="7d")
    assert found.row.counts[0] == 50
    assert labels.trend(found.row, found.ranking).counts == [350] * periods
    assert f"  {'█' * periods}" in str(hotterms.Ranking.of(replace(found.ranking, rows=[found.row])))
    bars = re.findall("█+", str(found))
    assert (len(bars), len(set(bars))) == (periods, 1)
    assert len(re.search('data-periods="(.*?)"', to_html(found))[1].split("|")) == periods


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("render", [to_html, to_notebook])
def test_markup_stays_text(kind, render, opened):
    html = render(KINDS[kind](row(HOSTILE, related=[HOSTILE], examples=[HOSTILE])))
    with opened(f'<meta charset="utf-8">{html}' if render is to_notebook else html) as page:
        assert HOSTILE in page.locator("body").text_content()
        assert page.locator("img").count() == 0
        assert page.locator("script").count() == (render is to_html)


@pytest.mark.parametrize("kind", KINDS)
def test_a_phone_needs_no_sideways_scrolling(kind, opened):
    subject = row("W" * 90, count=12_345_678, examples=["x" * 400])
    with opened(KINDS[kind](subject), viewport={"width": 340, "height": 700}) as page:
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_sorting_and_filtering(opened):
    with opened(noted(*STORIES)) as page:
        assert "2 stories stand out" in page.inner_text(".lede")
        assert NOTE.text in page.inner_text("#notes")
        page.select_option("[name=sort]", "count")
        assert shown(page) == ["Silicon Valley Bank", "酱香拿铁", "Apple"]
        page.check("[name=hot]")
        assert shown(page) == ["Silicon Valley Bank", "酱香拿铁"]
        for typed, expected in {
            "ＶＡＬＬＥＹ": ["Silicon Valley Bank"],
            "瑞幸": ["酱香拿铁"],
            "apple": [],
        }.items():
            page.fill("[name=filter]", typed)
            assert shown(page) == expected
        assert page.is_visible("#no-match")


def test_a_chart_reads_out_a_period_by_pointer_keys_and_touch(opened):
    with opened(ranking(STORIES[0]), has_touch=True) as page:
        chart = page.locator("figure svg")
        chart.hover(position={"x": chart.bounding_box()["width"] - 2, "y": 50})
        assert page.inner_text("output") == "2024-03-29 · Count 90 · Expected 2.0"
        chart.press("ArrowLeft")
        assert page.inner_text("output") == "2024-03-28 · Count 2 · Expected 2.0"
        chart.tap(position={"x": 2, "y": 50})
        assert page.inner_text("output").startswith("2024-03-01")


@pytest.mark.parametrize("kind", KINDS)
def test_every_chart_saves_as_a_picture(kind, opened):
    with opened(KINDS[kind](row("台风 <&>")), viewport={"width": 380, "height": 700}) as page:
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.locator("svg:not(.spark, [data-chart] *)").count() == 0
        for button in page.locator("[data-chart] .save").all():
            with page.expect_download() as saved:
                button.click()
            assert saved.value.suggested_filename.endswith(".png")
            assert page.evaluate(RED_PIXELS, base64.b64encode(saved.value.path().read_bytes()).decode()) > 100


def test_a_phone_saves_the_same_picture_as_a_desktop(opened):
    pictures = set()
    for width in (380, 1200):
        with opened(KINDS["track"](row("storm")), viewport={"width": width, "height": 700}) as page:
            with page.expect_download() as saved:
                page.locator(".save").first.click()
            pictures.add(saved.value.path().read_bytes())
    assert len(pictures) == 1


def test_a_word_of_the_cloud_opens_its_story_whatever_the_filter(opened):
    with opened(ranking(*STORIES)) as page:
        page.fill("[name=filter]", "瑞幸")
        page.click(".cloud text:text('Apple')")
        assert page.is_visible("[data-term=Apple] blockquote")


def test_groups_have_an_index_with_the_hot_ones_first_and_are_found_by_name(opened):
    rows = [row(f"term{n}", group=f"shop {n:02}", hot=n == 41) for n in range(60)]
    with opened(ranking(*rows, by="shop")) as page:
        assert page.locator(".index a").all_inner_texts()[:2] == ["shop 41 1", "shop 00"]
        assert shown(page)[0] == "term41"
        page.click(".index a:text('shop 30')")
        assert 0 <= page.locator("[data-group='shop 30']").bounding_box()["y"] < 50
        page.fill("[name=filter]", "SHOP 17")
        assert (shown(page), page.locator(".index a:visible").count()) == (["term17"], 1)


def test_a_comparison_by_group_has_that_index_too(opened):
    segments = [
        Segment(side, f"shop {n:02}", 500, 500, [row(f"{side}{n}", group=f"shop {n:02}", hot=n == 21)])
        for n in range(30)
        for side in ("this", "against")
    ]
    whole = KINDS["comparison"](row("storm"))
    with opened(replace(whole, segments=segments, reading=ranking(by="shop").reading)) as page:
        assert page.locator(".index a").all_inner_texts()[:2] == ["shop 21 2", "shop 00"]
        assert page.locator(".term").all_inner_texts()[:3] == ["this21", "against21", "this0"]
        page.click(".index a:text('shop 10')")
        assert 0 <= page.locator("h2.group", has_text="shop 10").bounding_box()["y"] < 50


def test_a_link_to_a_day_opens_it(browser, tmp_path):
    path = tmp_path / "days.html"
    timeline(*([row(f"term{day}")] for day in range(70))).save(path)
    with visit(browser, f"{path.as_uri()}#w20240330000000", within=path.as_uri()) as page:
        assert shown(page) == ["term1"]
        page.evaluate("location.hash = 'w20240402000000'")
        page.wait_for_selector("[data-term=term4]")


def test_on_a_phone_a_rank_keeps_to_one_line_and_a_group_leaves_room_for_the_term(opened):
    subject = row("停电通知", 100, group="a very long name of a customer service channel", story=1)
    with opened(
        replace(timeline([]), rankings=[ranking(subject, by="channel")]), viewport={"width": 340, "height": 700}
    ) as page:
        page.click(".band a")
        assert page.locator(".story .line > :first-child").bounding_box()["height"] < 30
        assert page.inner_text(".band > span").splitlines()[0] == "停电通知"


@pytest.mark.parametrize(
    ("window", "months", "names", "ticks"),
    [
        ("month", 1, ["2023-01", "2023-02", "2023-03"], ["2023-01", "2023-09", "2024-04", "2024-12"]),
        ("quarter", 3, ["2023 Q1", "2023 Q2", "2023 Q3"], ["2023-01", "2025-01", "2026-10", "2028-10"]),
        ("year", 12, ["2023", "2024", "2025"], ["2023", "2031", "2038", "2046"]),
    ],
)
def test_calendar_windows_have_a_column_and_a_name_each(window, months, names, ticks):
    starts = [datetime(2023 + n * months // 12, n * months % 12 + 1, 1) for n in range(25)]
    settings = replace(ranking().settings, window=window)
    rankings = [ranking(window=Span(*ends), settings=settings) for ends in itertools.pairwise(starts)]
    del rankings[3:7]
    (chapter,) = outline.chapters(rankings)
    assert list(chapter.columns) == [0, 1, 2, *range(7, 24)]
    assert Phrases("en").spans(chapter.spans.values())[:3] == names
    assert [label for _, label in charts.ticks(chapter.spans)] == ticks


def test_ticks_name_days_unless_periods_are_months_and_give_each_year_once():
    starts = [datetime(2023, 11, 10) + timedelta(days=30 * n) for n in range(5)]
    ticks = charts.ticks(dict(enumerate(itertools.starmap(Span, itertools.pairwise(starts)))))
    assert [label for _, label in ticks] == ["2023-11-10", "12-10", "2024-01-09", "02-08"]


def changed():
    rows = [row("亚冬会", 1, 54, previous=109, status="cooling"), row("元宵", 2, 37, previous=1, status="new")]
    cooled = [Cooled("小雪", 20, 0, 3.69, 0.19), Cooled("大雪", 87, 2, 0.54, 1.3, headline="今日大雪")]
    return ranking(*rows, before=Span(START - timedelta(days=1), START), cooled=cooled)


def test_no_summary_calls_a_falling_story_rising(opened):
    with opened(to_html(changed(), lang="zh")) as page:
        summary = page.inner_text(".lede")
        assert "升温" not in summary
        assert all(each in summary for each in ("上期为 109", "1 个新出现，1 个正在降温", "“大雪”：从 87 到 2"))
        assert page.inner_text("[data-term=亚冬会] .cooling") == "降温 · 上期 109"


def test_what_has_cooled_has_a_section_that_the_filter_reaches(opened):
    with opened(changed()) as page:
        assert page.locator("#cooled .entry").first.inner_text().split() == [
            "大雪",
            "今日大雪",
            "87",
            "2",
            "0.54",
            "1.3",
            "d",
        ]
        page.fill("[name=filter]", "小雪")
        assert page.locator(".term:visible").all_inner_texts() == ["小雪"]
        assert not page.is_visible("#no-match")


def test_a_quiet_group_is_shown_and_found(opened):
    findings = ranking(row("storm", group="web"), by="channel", groups=["app", "web"])
    with opened(findings) as page:
        page.fill("[name=filter]", "app")
        assert page.locator(".list:visible").all_inner_texts() == ["channel app Nothing stands out."]
    assert "Quiet: app" in to_notebook(findings)
    assert "Quiet: app" in to_html(replace(timeline([]), rankings=[findings]))


def test_a_timelines_story_leads_to_its_peak_and_names_its_band(opened):
    peak = START + timedelta(days=1)
    story = Story(1, "the quake", START, peak, peak, 90, 130, ["quake"], "A quake hit", [], {START: 40, peak: 90})
    days = timeline([row("quake", story=1)], [row("North quake", count=90, story=1)])
    with opened(replace(days, hot_stories=[story], by_story=True)) as page:
        assert "total of 130" in page.inner_text(".lede")
        assert page.locator(".band > span").all_inner_texts() == ["the quake"]
        page.click("#stories a")
        assert shown(page) == ["North quake"]


def test_an_explanation_dates_its_quotes_and_covers_every_group():
    rows = [(START + timedelta(days=day, hours=9), f"note {n}", "web") for day in range(9) for n in range(20)]
    rows += [(time, text, "app") for time, text, _ in rows] + [(rows[-1][0], "a storm came", "app")]
    frame = pl.DataFrame(rows, schema=["time", "text", "channel"], orient="row")
    html = to_html(hotterms.explain(frame, "storm", by="channel"))
    assert re.search(r"(?s)1 mention.*\(channel: app\).*<small>2024-04-06 09:00.*<b>web</b>.*0 mentions", html)


@pytest.mark.parametrize("method", METHODS)
def test_an_explanation_opens_plainly_and_defines_its_letters(method):
    found = steady(29, method=method)
    html = to_html(found)
    assert re.search(r'class="lede">\s*<b>50 mentions, where about 50 is usual', html)
    assert {*re.findall(r"[^\W\d]+", found.formula)} - {"ln"} <= {*re.findall("<dt>(.*?)</dt>", html)}


def test_a_row_shows_its_confidence_its_headline_and_its_examples_ids():
    subject = row("storm", confidence=0.82, headline="A storm shut the port", example_ids=["T-17"])
    for result in (ranking(subject), KINDS["explanation"](subject)):
        assert all(each in to_html(result) for each in ("82%", "shut the port", "ID T-17"))


def test_the_cloud_is_sized_by_heat_and_nothing_overlaps(opened):
    names = itertools.cycle(["台风", "Willow Mill", "iPhone 15 Pro", "核污染水排海"])
    rows = [row(f"{next(names)}{rank}", rank, 900 // rank) for rank in range(1, 31)]
    with opened(ranking(*rows)) as page:
        words = page.locator(".cloud text").evaluate_all(
            "all => all.map(w => ['x', 'y', 'textLength', 'font-size'].map(name => +w.getAttribute(name)))"
        )
    assert len(words) == 30
    assert words[0][3] > words[5][3] > words[29][3]
    for (x, y, width, size), (x2, y2, width2, size2) in itertools.combinations(words, 2):
        assert abs(x - x2) > (width + width2) / 2 or abs(y - y2) > (size + size2) / 2


def test_dark_mode_is_dark_and_print_is_light_with_the_evidence(opened):
    background = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    with opened(ranking(*[row(f"term{rank}", rank) for rank in range(1, 6)]), color_scheme="dark") as page:
        assert int(page.evaluate(background)) < 40
        page.emulate_media(media="print")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert int(page.evaluate(background)) == 255
        assert page.locator("figure:visible").count() == 5
        assert not page.is_visible(".tools")


def test_the_page_is_complete_without_scripts(opened):
    with opened(ranking(*STORIES), java_script_enabled=False) as page:
        assert len(shown(page)) == 3
        assert page.is_visible("blockquote mark") and not page.is_visible(".tools")


def test_a_year_stays_small_and_usable(opened):
    days = [
        [row(f"话题{day}之{rank}", rank, 99 - rank, new=True, hot=rank < 6) for rank in range(1, 11)]
        for day in range(365)
    ]
    html = to_html(timeline(*days), lang="en")
    assert html.count('<details class="story hot"') == 365 * 5
    assert len(html.encode()) < 365 * 5 * 5000
    with opened(html) as page:
        assert page.locator(".chapter").count() == 13
        page.locator(".band a:visible").first.click()
        assert shown(page)[0] == "话题337之1"
        page.fill("[name=filter]", "话题100之3")
        assert shown(page) == ["话题100之3"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_notebook_view_brings_no_style_sheet(kind):
    html = to_notebook(KINDS[kind](row("storm")))
    assert "storm" in html
    assert not re.search("<(style|script|link|html|body)", html)
