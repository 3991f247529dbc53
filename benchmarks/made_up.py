"""Made-up windows for training, in which the right answer is known by construction.

The labelled windows have no stream of short, formulaic feedback, such as a form or a chat widget collects. There,
all documents use the same few words, so a story shows only in its name, and nothing else that swings is one.
"""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta

import judged
import polars as pl

KIND = "made up"
_COUNT, _DAYS, _START = 100, 15, datetime(2020, 1, 1)

# Openings, usual subjects, remarks, and the words that new names are made of.
_WORDS = {
    "zh": (
        "个人觉得 老实讲 这回 听邻居讲 用下来 刚刚 整体上 提一句 反馈一下 最近",
        "座椅 空调 车门 广播 站台 闸机 电梯 灯光 卫生 票价 班次 指示牌 "
        "司机 扶手 屏幕 安检 出口 候车室 行李架 时刻表 热水 插座 窗帘 噪声",
        "挺好的 不太行 还算正常 有些问题 让人放心 差强人意 保持得不错 应该改一改 和原来一样 很难评价 太棒了 有人遇到吗",
        "青柠 海盐 星河 夜航 竹林 琥珀 银杏 松果 远山 灯塔 "
        "专线 套票 月卡 书屋 集市 车厢 驿站 快线 联名 盲盒 故障 漏水 晚点 澜 珩 栩 岚",
    ),
    "en": (
        "frankly,to be fair,this time,all in all,once more,in short,lately,note,in my view,sadly",
        "seats,heating,doors,platform,gates,lift,lighting,fares,signs,"
        "driver,screens,luggage rack,timetable,toilets,sockets,noise,ticket desk,exit",
        "feels right,could improve,seems normal,has issues,works nicely,"
        "let me down,stays solid,should change,is as before,gets worse,is superb",
        "cedar,harbor,lantern,quartz,willow,saffron,copper,meadow,"
        "pass,express,lounge,shuttle,bundle,outage,leak,refund,Zentra,Kolvo,Brimly,Max",
    ),
}
_FAULTS = ["not printing", "won't scan", "can't check in", "doesn't sync", "no receipt", "not stopping", "can't top up"]


def windows() -> Iterator[tuple[judged.Window, pl.DataFrame]]:
    return (_window(random.Random(seed), ("zh", "en")[seed % 2]) for seed in range(_COUNT))


def _window(draw: random.Random, language: str) -> tuple[judged.Window, pl.DataFrame]:
    gap, comma = (" ", ", ") if language == "en" else ("", "，")
    openings, subjects, remarks, parts = (words.split("," if gap else " ") for words in _WORDS[language])
    remarks += [""] * draw.choice([0, 0, 0, 200])
    bags, clauses, size = draw.choice([0, 0, 1, 2, 6]), draw.choice([1, 1, 1, 2, 4]), draw.choice([60, 120, 300])

    def post(subject: str, own_remarks: list[str]) -> str:
        said = [subject + gap + draw.choice(own_remarks)]
        said += [draw.choice(subjects) + gap + draw.choice(remarks) for _ in range(clauses - 1)]
        said += [gap.join(draw.choices(subjects, k=draw.randint(2, 6))) for _ in range(bags)]
        draw.shuffle(said)
        return comma.join([draw.choice(openings)] * (draw.random() < 0.8) + said)

    days = [[post(draw.choice(subjects), remarks) for _ in range(size)] for _ in range(_DAYS)]
    stories, unused = [], draw.sample(parts, len(parts))
    for _ in range(draw.choice([0, 1, 2, 3, 4, 6])):
        name = gap.join(unused.pop() for _ in range(draw.choice([1, 2, 2, 3])))
        name = name.title() if draw.random() < 0.4 else name
        if draw.random() < 0.15:
            name = draw.choice(
                [str(draw.randrange(3001, 99999)), f"{draw.randrange(9)}.{draw.randrange(9)}.{draw.randrange(99)}"]
            )
        elif gap and draw.random() < 0.15:
            name = draw.choice(_FAULTS)
        if len(name) > 1 and all(name not in story["names"] for story in stories):
            own, before = (
                draw.sample(remarks, draw.choice([1, 2, 4, 10])),
                [""] + [word + gap for word in draw.sample(subjects, 2)],
            )
            before = draw.choice([before[:1], before[:1], before, before[1:]])
            days[-1] += [post(draw.choice(before) + name, own) for _ in range(draw.choice([8, 12, 20, 30, 60]))]
            stories.append({"names": [name], "parts": [], "major": True})
    rows = [(_START + timedelta(day, draw.randrange(86_400)), text) for day, texts in enumerate(days) for text in texts]
    at = str(_START.date() + timedelta(_DAYS - 1))
    window = judged.Window(f"made up {draw.randrange(4)}", at, "1d", "28d", KIND, stories, frozenset())
    return window, pl.DataFrame(rows, schema=["time", "text"], orient="row")
