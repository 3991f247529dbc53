import pytest
from made_findings import ranking, row

from hotterms.model.messages import Note
from hotterms.output.masking import anonymous, masked, without_details


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("电话13812345678，vx13812345678", "电话138******78，vx138******78"),
        ("138 1234 5678 138-1234-5678 138.1234.5678", "138******78 138******78 138******78"),
        ("+86 138 1234 5678和8613812345678", "861********78和861********78"),
        ("１３８１２３４５６７８ 1381234\u200b5678", "138******78 138******78"),
        ("1.13812345678 Tel.13812345678", "1.138******78 Tel.138******78"),
        ("(415) 555-0132, 415-555-0132, +44 7700 900123", "415*******, 415*******, 447*******23"),
        ("07700 900123 090-1234-5678 010-12345678", "077******23 090******78 010******78"),
        ("身份证11010519491231002X。110105 19491231 002x", "身份证110*************2X。110*************2x"),
        ("110105491231002 078-05-1120 900101-1234567", "110**********02 078****** 900********67"),
        ("邮箱first.last+a@mail.example.com.cn谢谢", "邮箱@…谢谢"),
        ("13812345678@qq.com li＠example．com", "@… @…"),
        ("/pay?id=7&timestamp=1&sign=abc ok", "/pay?… ok"),
        ("a.cn/s?q=张三&token=abc好", "a.cn/s?…好"),
        ("a.cn/#access_token=abc ftp://me:pw@host/a", "a.cn/?… ftp://host/a"),
    ],
)
def test_details_are_masked(text, expected):
    assert without_details(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-29 10:00:00 2024-03-05 0800 1200",
        "1711699200 1711699200000 20240329123456",
        "0.13812345678 13,812,345,678 12345 95588",
        "GPT-4 1.2.3 192.168.100.1000 +5% C# what? a=b",
        "@types/node react@18.2.0 node.js/express",
    ],
)
def test_other_text_stays(text):
    assert without_details(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("回复@小王_88:好//@老李-abc: 转", "回复@…:好//@…: 转"),
        ("RT @Some_One: thanks ＠other.name.", "RT @…: thanks @…."),
        ("RT Some_One: thanks", "RT @…: thanks"),
        ("&#64;hidden and @\u200bspaced", "@… and @…"),
        ("mail first.last@example.com now", "mail @… now"),
        ("见https://example.com/someone/status/1 啊", "见example.com/… 啊"),
        ("https://a.example/p?x=1&timestamp=17&copy=2&sign=abc ok", "a.example/… ok"),
        ("https://a.example/p&timestamp=17 3&times;4", "a.example/… 3×4"),
        ("看t.cn/A6xyz和weibo.com/u/123?a=1，node.js/express", "看t.cn/…和weibo.com/…，node.js/express"),
        ("bought @ 95", "bought @ 95"),
    ],
)
def test_a_quote_also_loses_names_and_paths(text, expected):
    assert anonymous(text) == expected


def test_groups_that_would_look_alike_stay_apart():
    groups = ["a@example.com", "b@example.com", "a@example.com"]
    rows = masked(ranking(*(row("storm", group=group) for group in groups), by="mail")).rows
    assert [each.group for each in rows] == ["@…", "@… (2)", "@…"]


def test_a_term_that_is_a_piece_of_a_number_is_masked():
    (found,) = masked(ranking(row("8765 4321骗", related=["别信"], examples=["被139 8765 4321骗了，别信"]))).rows
    assert (found.term, found.related) == ("**** ****骗", ["别信"])


def test_a_note_is_masked_before_it_cuts_a_value_short():
    assert "1234" not in masked(Note("text.no_symbols", term="x" * 50 + "13812345678")).text
