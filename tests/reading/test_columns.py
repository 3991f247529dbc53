from datetime import datetime, timedelta

import pytest
from saved_tables import ROWS, as_csv, read, saved

from hotterms import Error

CELLS = {
    "time": lambda at, time, text: time,
    "date": lambda at, time, text: time.date(),
    "clock": lambda at, time, text: time.time(),
    "unix": lambda at, time, text: 1709251200 + (time - ROWS[0][0]).total_seconds() + 300,
    "later": lambda at, time, text: ROWS[-1][0] + timedelta(days=9),
    "soon": lambda at, time, text: time + timedelta(hours=2),
    "code": lambda at, time, text: f"GPT-{at}",
    "list": lambda at, time, text: '["a", "b"]',
    "ago": lambda at, time, text: f"{at}天前",
    "text": lambda at, time, text: text,
    "other": lambda at, time, text: f"还有另外一句话要说 {at}",
    "same": lambda at, time, text: "同一个视频的标题",
    "word": lambda at, time, text: "甲乙丙"[at % 3] + "词",
    "link": lambda at, time, text: f"https://example.com/{'a' * 99}/{at}",
    "id": lambda at, time, text: f"a9f{at:040}",
    "number": lambda at, time, text: at + 1,
    "local": lambda at, time, text: time + timedelta(hours=8),
    "rarely_later": lambda at, time, text: "" if at % 9 else time + timedelta(days=2),
    "serial": lambda at, time, text: (time - datetime(1899, 12, 29, 16)) / timedelta(days=1),
    "rare": lambda at, time, text: "" if at % 9 else f"偶尔才有人补充一句 {at}",
    "person": lambda at, time, text: f"Mary Ann {'ABCDEFG'[at % 7]}son",
    "from": lambda at, time, text: f"{time} 来自 网页版",
    "blank": lambda at, time, text: "",
}


def table(folder, columns):
    """`columns` reads "header:sort of cell …"."""
    headers, sorts = zip(*(column.split(":") for column in columns.split()), strict=True)
    rows = [[CELLS[sort](at, *row) for sort in sorts] for at, row in enumerate(ROWS)]
    return saved(folder, as_csv(rows, headers))


@pytest.mark.parametrize(
    ("columns", "options", "chosen"),
    [
        ("抓取时间:later 发布时间:time 链接:link 微博正文:text", {}, "time=发布时间 text=微博正文"),
        ("updated_at:later createdAt:unix Full_Text:text", {}, "time=createdAt text=Full_Text"),
        ("user_created_at:later a:time b:link c:id d:text e:word", {}, "time=a text=d"),
        ("时间:later 发布时间(北京):time 内容:text", {}, "time=发布时间(北京) text=内容"),
        ("date:date timestamp:unix datetime:time text:text", {}, "time=datetime text=text"),
        ("date:date time:clock text:text", {}, "time=date+time text=text"),
        ("日期:date 时间:clock text:text", {"time": "时间"}, "time=日期+时间 text=text"),
        ("date:date 时长:clock text:text", {}, "time=date text=text"),
        ("time:number date:date text:text", {}, "time=date text=text"),
        ("tweet_id:unix a:unix text:text", {}, "time=a text=text id=tweet_id"),
        ("time:time 标题:other 正文:text 摘要:other", {}, "time=time text=标题+正文"),
        ("time:time title:other text:text", {"text": "text"}, "time=time text=text"),
        ("time:time title:text url:link comments:number", {}, "time=time text=title"),
        ("time:time title:text content:link", {}, "time=time text=title"),
        ("time:time 视频标题:same 评论内容:text", {}, "time=time text=评论内容"),
        ("time:time 内容:text 内容:text", {}, "time=time text=内容"),
        ("time:time query:word", {}, "time=time text=query"),
        ("time:time 关键词:word content:text", {}, "time=time text=content"),
        ("词元:word 时间:time 次数:number", {}, "time=时间 term=词元 count=次数"),
        ("keyword:word time:time source:word", {}, "time=time term=keyword"),
        ("a:code b:time", {}, "time=b text=a"),
        ("time:time 弹幕:number", {}, "time=time text=弹幕"),
        ("time:time quoted.title:other body:text", {}, "time=time text=body"),
        ("time:time term:word description:text", {}, "time=time term=term"),
        ("term:number time:time", {}, "time=time term=term"),
        ("time:time text:text likes:number 转发数:number 评论数:number", {}, "time=time text=text"),
        ("time:time text:text likes:number", {"count": "LIKES"}, "time=time text=text count=likes"),
        ("time:time text:text source:word 来源:word", {}, "time=time text=text"),
        ("time:time text:text 昵称:word 用户ID:id", {}, "time=time text=text author=用户ID"),
        ("time:time text:text user_id:blank user:id", {}, "time=time text=text author=user"),
        (
            "Summary:text Issue_key:code Created:time Resolved:soon Description:rare Comment:other",
            {},
            "time=Created text=Summary+Description id=Issue_key",
        ),
        ("Summary:text Created:time Description:other Comment:blank", {}, "time=Created text=Summary+Description"),
        (
            "opened_at:time resolved_at:soon due_date:later short_description:text description:other comments:other",
            {},
            "time=opened_at text=short_description+description",
        ),
        (
            "Opened:time Short_description:text Assigned_to:person Caller:person",
            {},
            "time=Opened text=Short_description author=Caller",
        ),
        ("time:time summary:other description:other content:text", {}, "time=time text=content"),
        ("content:text at:time replyContent:other repliedAt:soon", {}, "time=at text=content"),
        ("a_text:text a:time reply_text:other reply_time:soon", {}, "time=a text=a_text"),
        (
            "留言主题:other 留言时间:time 留言详情:text 答复内容:other 答复时间:soon",
            {},
            "time=留言时间 text=留言主题+留言详情",
        ),
        ("回复时间:time 抓取时间:later 回复内容:text", {}, "time=回复时间 text=回复内容"),
        ("ts:unix comment.timestamp:rarely_later text:text", {}, "time=ts text=text"),
        ("a:time b:rarely_later c:text d:rare e:person", {}, "time=a text=c"),
        ("time:time comment:rare description:text", {}, "time=time text=description"),
        ("time:time title:text selftext:rare", {}, "time=time text=title+selftext"),
        ("timestamp:unix a:local text:text", {}, "time=a text=text"),
        ("timestamp:unix a:local text:text", {"tz": "+09:00"}, "time=timestamp text=text"),
        ("CreateTime:unix StrTime:serial text:text", {}, "time=StrTime text=text"),
        ("timestamp:unix a:later text:text", {}, "time=timestamp text=text"),
        ("来源:from 正文:text", {}, "time=来源 text=正文"),
        (
            "Date:date Search_term:word Event_count:number Total_users:number",
            {},
            "time=Date term=Search_term count=Event_count",
        ),
        ("Date:date Query:word Clicks:number Position:number", {}, "time=Date text=Query count=Clicks"),
        ("日期:date 搜索词:word 搜索人数:number", {}, "time=日期 term=搜索词 count=搜索人数"),
        ("time:time query:word clicks:number", {}, "time=time text=query"),
        ("date:date text:text impressions:number", {}, "time=date text=text"),
        ("a:time b:text c:other", {"text": ["c", "b"]}, "time=a text=c+b"),
        ("a:time b:text c:word", {"term": "c", "by": "b"}, "time=a term=c by=b"),
    ],
)
def test_the_choice_of_columns(columns, options, chosen, tmp_path):
    roles = read(table(tmp_path, columns), **options)[1].columns
    named = (f"{role}={'+'.join(name) if isinstance(name, list) else name}" for role, name in roles.items())
    assert " ".join(named) == chosen


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ("time:time a:text b:other", {}, "could be 'a', 'b'.*'time', 'a', 'b'.*--text"),
        ("time:time 微博正文:text 评论内容:other", {}, "could be '微博正文', '评论内容'"),
        ("time:time 关键词:word a:text", {}, "could be '关键词', 'a'"),
        ("time:time a:link b:number", {}, "no column looks like the text"),
        ("a:time b:later text:text", {}, "could be 'a', 'b'.*--time"),
        ("a:time b:soon text:text", {}, "could be 'a', 'b'.*--time"),
        ("time:time text:text text:other", {}, r"could be 'text', 'text \(3\)'"),
        ("time:time text:text term:word", {}, "could be 'text', 'term'.*--term"),
        ("time:time tag:list", {}, "holds lists"),
        ("a:number text:text", {}, "No column .* holds times"),
        ("date:date query:word clicks:number impressions:number", {}, "could be 'clicks', 'impressions'.*--count"),
        ("发布时间:ago 抓取时间:later text:text", {}, "'0天前' is not a time"),
        ("time:ago 抓取时间:later text:text", {}, "'0天前' is not a time"),
        ("time:time text:text", {"author": "who"}, "no column 'who'. Its columns are 'time', 'text'"),
    ],
)
def test_a_toss_up_or_a_missing_column_is_an_error(columns, options, message, tmp_path):
    with pytest.raises(Error, match=message):
        read(table(tmp_path, columns), **options)


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        ("date:date term:word searches:number users:number", "'searches' was counted. To count 'users' instead"),
        ("date:date term:word 热度:number", "whatever the numbers in '热度'. If they are counts, give --count"),
        ("time:time query:word clicks:number", "whatever the numbers in 'clicks'"),
    ],
)
def test_numbers_beside_terms_are_never_ignored_in_silence(columns, note, tmp_path):
    assert [note in each.text for each in read(table(tmp_path, columns))[1].notes] == [True]


@pytest.mark.parametrize("totals", [",,45,Grand total", ",,45", "Total,,45", ",合计,45", "Totals: all,--,45"])
def test_a_row_of_totals_is_no_row(totals, tmp_path):
    content = f"# Searches\n\nDate,Search term,Event count\n{totals}\n20240301,total,5\n20240302,tea,40\n{totals}\n"
    rows, reading = read(saved(tmp_path, content))
    assert (rows.select("term", "count").rows(), reading.notes) == ([("total", 5), ("tea", 40)], [])


@pytest.mark.parametrize(
    "written",
    [
        "3月5日 21:07 来自 iPhone客户端",
        "2024年03月05日 21:07来自微博",
        "2024-03-05 21:07 上海",
        "2024-03-05 9:07 下午 中国香港",
        "2024-03-05 9:07 PM via Web App",
        "Mar 5, 2024 9:07 PM · Edited",
        "03月05日 21:07 转赞人数超过100 来自 网页",
        "发布于 2024-03-05 21:07 IP属地：广东",
    ],
)
def test_a_time_may_be_followed_by_other_words(written):
    assert read([{"time": written, "text": "a"}], year=2024)[0]["time"].to_list() == [datetime(2024, 3, 5, 21, 7)]


def test_columns_without_headers_are_named_by_position(tmp_path):
    path = saved(tmp_path, as_csv([(time, text, "另外一句很长的话") for time, text in ROWS], None))
    assert read(path, text="2", time="column 1")[0].rows() == ROWS


def test_the_batch_holds_every_role_and_the_other_columns():
    common = {"time": "2024-03-01", "title": "a", "text": "b", "count": 2, "channel": " c ", "id": 7}
    records = [common | {"user": {"id": 1}}, common | {"title": " ", "channel": None}, common | {"count": 0}]
    rows, reading = read(records, others=True, by="channel")
    assert rows.drop("time").to_dicts() == [
        {"text": "a\nb", "count": 2, "author": "1", "group": "c", "other:id": "7"},
        {"text": "b", "count": 2, "author": None, "group": "", "other:id": "7"},
    ]
    assert (reading.rows, reading.skipped) == (3, 0)
