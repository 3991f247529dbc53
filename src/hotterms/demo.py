"""Built-in examples. Everything here is made up."""

import random
from datetime import datetime, timedelta

import polars as pl

from hotterms.api import rank
from hotterms.results import Ranking

_CLASSIC = {
    "下横线": (10, 200),
    "六合彩": (1106, 1702),
    "无穷小": (200, 200),
    "线性回归": (400, 200),
    "修正": (1106, 100),
}

_START, _DAYS = datetime(2024, 3, 1), 29
_OPENINGS = ["", "", "", "今天", "说实话，", "我觉得", "刚才试了，", "跟上次比，", "朋友说，", "没想到，"]
_THINGS = "吐司 蛋挞 可颂 贝果 咖啡 奶茶 包装 配送 客服 价格 门店 排队 优惠券 会员卡 分量 口味 蛋糕 饼干"
_VERDICTS = "还不错 很一般 挺满意 有点失望 值得推荐 比较稳定 还可以 超出预期 需要改进 没变化"
_NEW_CAKE = ["{}太好吃了", "终于买到{}", "{}又卖完了", "求问{}哪家店有", "被种草了{}", "{}，真香", "为了{}跑了三家店"]
_NEW_CAKE += ["{}配咖啡绝了", "新出的{}有点甜", "{}是限定款吗", "限定款{}，冲"]
_CRASH = ["{}了，没法下单", "一付款就{}", "又是{}，没法下单", "{}怎么办", "更新以后{}", "{}，重装也没用"]
_QUEUE = ["{}的人真多", "{}在哪里报名", "带孩子去了{}", "{}挺有意思"]
_RITUAL = ["又到了{}", "{}快乐", "{}买什么划算", "等{}再买"]
_ADVERT = "全场面包买二送一，转发本条评论并关注店铺即可参加抽奖，名额有限先到先得"
# A term, how it is talked about, and its comments on each of the last days.
_SURGES = [("云朵芋泥挞", _NEW_CAKE, [64]), ("小程序闪退", _CRASH, [4, 31]), ("烘焙课", _QUEUE, [9, 22, 14, 11, 12])]


def classic() -> pl.DataFrame:
    """One row for each occurrence: the history on 2024-01-20, the window on the day after."""
    rows = [
        (term, datetime(2024, 1, 20 + day))
        for term, counts in _CLASSIC.items()
        for day, count in enumerate(counts)
        for _ in range(count)
    ]
    return pl.DataFrame(rows, schema=["term", "time"], orient="row")


def comments() -> pl.DataFrame:
    """Steady chatter, a weekly ritual, a pasted advert, and three real surges."""
    draw = random.Random(7)
    rows = []
    for day in range(_DAYS):
        texts = [
            f"{draw.choice(_OPENINGS)}{draw.choice(_THINGS.split())}，{draw.choice(_VERDICTS.split())}"
            for _ in range(draw.randint(260, 340))
        ]
        topics = [(term, forms, days[day - _DAYS]) for term, forms, days in _SURGES if day - _DAYS >= -len(days)]
        for term, forms, count in [*topics, ("半价日", _RITUAL, 40 if day % 7 == 0 else 1)]:
            texts += [draw.choice(forms).format(term) for _ in range(count)]
        texts += [_ADVERT] * 45 * (day == _DAYS - 1)
        for text in texts:
            time = _START + timedelta(days=day, seconds=draw.randrange(7 * 3600, 24 * 3600))
            rows.append((time, text, f"u{draw.randrange(5000)}", draw.choice(["app", "web"])))
    return pl.DataFrame(rows, schema=["time", "text", "user", "channel"], orient="row").sort("time")


def rank_comments() -> Ranking:
    return rank(comments(), top=8)
