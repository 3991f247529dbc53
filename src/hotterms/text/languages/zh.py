"""Chinese.

No term starts or ends with a function word or a reporting verb. The lists are short on purpose: packaged
stop-word lists hold words that are news on their day.
"""

import functools
import math
import re
from itertools import accumulate
from typing import Any

import numpy as np

from hotterms.support import han
from hotterms.text.kernels import characters
from hotterms.text.languages.base import Language, between_joints
from hotterms.text.languages.traits import (
    ACTION,
    FUNCTION_EDGE,
    JOINT,
    LOOSE_END,
    LOOSE_START,
    NO_TERM,
    ONE_WORD,
    ORDINARY,
    PAIRED_END,
    PREPOSITION,
    PROPER,
    SCRAP,
    VERB,
    WORDY,
)

PARTICLES = "的 了 是 在 和 我 不 这 有 为"
UNIT_ENDINGS = "元里斤时"
"""Of units with two characters: 美元, 公里, 小时."""
DAY, MONTH, NUMBERED, ORDINAL = "日月号第"
DATELINE_ENDINGS = "电讯"
REPLY = "回复"
"""Apps put this before the name at the start of a reply."""

_UNITS = """年 月 日 时 点 分 秒 天 周 岁 元 块 人 名 位 个 家 次 倍 成 吨 米 例 股 只 件 条
份 颗 艘 架 辆 款 项 场 轮 期 届 级 种 张 笔"""
_FUNCTION = """
的 了 着 是 在 及 或 被 把 将 从 给 让 因 由 并 而 但 却 就 也 还 又 已 很 挺 该 其 此 之 等
个 称 说 据 遭 拟 较 仍 吗 呢 嘛 啦 么 我们 你们 他们 她们 它们 自己 大家 别人 这个 那个 这些 那些
这样 那样 这么 那么 这种 那种 这里 那里 这是 这次 一个 一些 一下 一直 一样 一点 什么 怎么 怎样 怎么样
怎么办 如何 为何 为啥 为什么 哪些 哪个 哪里 多少 是否 能否 是不是 有没有 有何 可以 可能 应该 已经 正在
将会 还是 就是 不是 只是 也是 都是 真是 真的 没有 还有 只有 不会 不能 不要 因为 为了 所以 但是 可是 而且
并且 或者 如果 虽然 然后 以及 对于 关于 由于 其中 其他 其实 非常 比较 有点 特别 确实 通过 进行 根据 包括
目前 现在 今天 昨天 明天 今日 昨日 明日 今年 去年 明年 近日 日前 当天 今晚 昨晚 此前 此次 本次 之后 之前
以后 以来 时候 方面 相关 有关
表示 宣布 认为 觉得 知道 指出 强调 提到 提出 回应 透露 报道 获悉 显示 发布 公布 公告 声称 介绍 预计 官宣
发文 发声 听说 据说
"""
# These others may stand at a name's other edge.
_NO_START = frozenset(f"{_FUNCTION} 吧 啊 呀 哦 们 得".split())
_NO_END = frozenset(f"{_FUNCTION} 和 与 对 向 为 于 以 至 系 都 最 更 再 这 那 不 没 啊 呀 哦 得 跟 第".split())
_SEQUELS = frozenset(["真", "太", "真好", "太好", "来", "去", "到", "有", "要"])
"""These go on to say something of what comes before, but may end a short name."""

_NAME_TAGS = frozenset(["nr", "nrt", "nrfg", "ns", "nt", "nz", "j"])
_JOINTS = _NO_END | _SEQUELS
_VERY = "很"
"""The dictionary has it joined to many adjectives."""
_NEGATIONS = frozenset("不没")
_IN_TITLES = frozenset("的之")
_ACTIONS = frozenset(["v", "d", "ad", "a", "t", "f"])
_DIGITS = "零一二三四五六七八九"
_TIME_OR_AMOUNT = re.compile(
    rf"""(?:[上下本这]个?)? (?:周|星期|礼拜) (?:[一二三四五六日](?:..+)? | [天末])?  # 周五, 周五消息
    | (?:第? [0-9{_DIGITS}十百千万亿两半几多]+ (?:[年月日天周个名位人次元块岁倍]|个月|月份|季度|小时|分钟))+ [电讯]?
    | [{_DIGITS}十]* [十百千万亿] [{_DIGITS}十百千万亿]{{2,}} | [二三]十[{_DIGITS}]
    | [上下本]半?[月年] | [早晚]上 | [上中下]午 | 凌晨""",
    re.VERBOSE,
)
# Counts in the segmenter's dictionary: of a well-known word, and of all words.
_KNOWN, _CORPUS = 100, 60e6
_IDIOM, _TITLE, _TITLE_WITH_DE = 4, 6, 8


@functools.cache
def _jieba() -> Any:
    """Importing it loads its dictionary, which text in other languages need not wait for."""
    import rjieba

    return rjieba


def word_lengths(text: str) -> list[int]:
    """By the dictionary alone: the segmenter's guesses at unknown words glue a name to whatever follows."""
    return list(map(len, _jieba().cut(text, False)))


@functools.lru_cache(maxsize=1 << 16)
def _traits(written: str) -> int:
    folded = written.translate(_simplified())
    words = [(word, tag) for word, tag in _jieba().tag(folded, False) if word not in " ·-"]
    # A space parts a weekday from a Latin word as it does from Han.
    if not words or _TIME_OR_AMOUNT.fullmatch(folded.partition(" ")[0]):
        return NO_TERM
    (first, first_tag), (last, last_tag) = words[0], words[-1]
    if first in _NO_START or first.startswith(_VERY) or last in _NO_END:
        return FUNCTION_EDGE if len(folded) > 2 else NO_TERM
    known = all(len(word) > 1 and tag != "eng" and tag not in _NAME_TAGS for word, tag in words)
    ordinary = ORDINARY * (known and len(words) <= 2)
    if len(words) == 1:
        if first_tag in _NAME_TAGS:
            return ONE_WORD | PROPER
        return ONE_WORD | ordinary | ACTION * (first_tag in _ACTIONS and _frequency(first) > _KNOWN)
    loose = LOOSE_START * _is_loose(first, first_tag) | LOOSE_END * _is_loose(last, last_tag)
    if len(folded) == 2 and (first.isascii() or last.isascii()):
        return 0  # B站, 大S
    if len(folded) == 2:
        # One character has no counts that could vouch for the other, so the segmenter's guess decides.
        return NO_TERM if loose and len(_jieba().cut(folded, True)) > 1 else ACTION * (last_tag == "v")
    if last in _SEQUELS and (len(folded) > _IDIOM or len(words[-2][0]) > 1):
        return FUNCTION_EDGE
    if len(folded) > _TITLE and len(last) == 1 and last_tag == "f":
        return NO_TERM
    # Names often hold a lone character that is a verb by itself, but seldom a whole verb.
    opens = first_tag in _ACTIONS and len(first) > 1 and _frequency(first) > 3 * _KNOWN
    closes = last_tag in _ACTIONS and (max(len(last), len(words[-2][0])) > 1 or words[-2][1] == "v")
    proper = last_tag in _NAME_TAGS and len(last) > 1
    preposition = first in _NO_END - _NEGATIONS
    loose |= PAIRED_END * (len(words[-2][0]) == len(last) == 1 and words[-2][1][0] == "n")
    return ordinary | loose | ACTION * (opens or closes) | PREPOSITION * preposition | PROPER * proper | _clause(words)


@functools.lru_cache(maxsize=1 << 14)
def _pieces(clause: str) -> frozenset[str]:
    tagged = _jieba().tag(clause.translate(_simplified()), False)
    ends = list(accumulate(len(word) for word, _ in tagged))
    written = [clause[end - len(word) : end] for (word, _), end in zip(tagged, ends, strict=True)]
    found: set[str] = set()
    for joints in (_JOINTS, _JOINTS - _IN_TITLES):
        parts = [word in joints or (tag == "v" and len(word) > 1) for word, tag in tagged]
        found.update(between_joints(zip(written, parts, strict=True)))
    return frozenset(piece for piece in found if len(piece) > 2 or min(piece, default="").isascii())


@functools.lru_cache(maxsize=1 << 14)
def _frequencies(term: str) -> list[float]:
    words = _jieba().cut(term.translate(_simplified()), False)
    return [math.log10(1 + _frequency(word) * 1e9 / _CORPUS) for word in words if not word.isspace()]


def _clause(words: list[tuple[str, str]]) -> int:
    size = sum(1 if tag == "eng" else len(word) for word, tag in words)
    verb = any(tag == "v" and len(word) > 1 for word, tag in words)
    inside = _JOINTS.intersection(word for word, _ in words[1:-1])
    joints = inside - (_IN_TITLES if size <= _TITLE_WITH_DE else frozenset())
    clause = (VERB * verb | JOINT * bool(joints)) * (size > _IDIOM)
    scrap = (clause and size > _TITLE) or any(len(word) > 1 for word in joints)
    return clause | WORDY * bool(inside - {"之"}) | SCRAP * scrap


def _is_loose(word: str, tag: str) -> bool:
    return len(word) == 1 and not word.isascii() and tag[0] not in "nxjg"


def _frequency(word: str) -> int:
    return _jieba().suggest_freq(word) if _jieba().has_word(word) else 0


@functools.cache
def _simplified() -> dict[int, int]:
    table = characters.table()
    is_han, points = table >> characters.KIND_SHIFT == characters.UNSPACED, table & characters.POINT
    changed = np.flatnonzero(is_han & (points != np.arange(len(table))))
    return dict(zip(changed.tolist(), points[changed].tolist(), strict=True))


LANGUAGE = Language(
    code="zh",
    script=han.CHARACTERS,
    traits=_traits,
    frequencies=_frequencies,
    pieces=_pieces,
    magnitudes="多 余 百 千 万 亿",
    units=_UNITS,
    number_prefixes="第 币",
    before_nouns="的 在 与 和 对 给 把 被",
    before_predicates="不 很 已 将 要 会 都 也 就 能 还 又 再 太 最 想",
    after_predicates="了 着 过 到 吗",
    error_words="错 败",
    notices="* 撤回了一条消息|* 加入了群聊|* 加入群聊|* 退出了群聊|* 加入本群|* 领取了你的红包|转发微博"
    "|该评论已删除|该评论已被删除|该内容已被删除|此用户没有填写评价|此用户未填写评价内容",
    reply_headers=r".+写道[:：]|-+ ?(?:原始邮件|转发的?邮件|回复的原邮件) ?-+"
    r"|发件人[:：].+\n(?:发送时间|日期|收件人)[:：].+",
    sign_offs=r"(?:发自我的|来自我的 ?[a-z]).+|此致|顺颂..+",
)
