"""The words of the pages, in English and in Chinese."""

from dataclasses import dataclass

from hotterms.model.findings import Span
from hotterms.model.messages import Note
from hotterms.output import labels

LANGUAGES = ("en", "zh")

# In English, "one|many" is chosen by the value of `n`.
PHRASES = {
    "ranking": ("Hot terms", "热词报告"),
    "timeline": ("Hot terms over time", "热词时间线"),
    "explanation": ("One term, explained", "词语解读"),
    "to": (" to ", " 至 "),
    "unit d": ("1 day|{n} days", "{n} 天"),
    "unit h": ("1 hour|{n} hours", "{n} 小时"),
    "unit m": ("1 minute|{n} minutes", "{n} 分钟"),
    "unit s": ("1 second|{n} seconds", "{n} 秒"),
    "stand out": ("One story stands out.|{n:,} stories stand out.", "{n:,} 个话题明显升温。"),
    "windows stand out": (
        "Something stood out in {hot:,} of {windows:,} windows.",
        "{windows:,} 个窗口中，{hot:,} 个有话题明显升温。",
    ),
    "leader": (
        "The strongest is “{term}”, with a count of {count} against {expected} expected.",
        "最突出的是“{term}”：计数 {count}，预期仅 {expected}。",
    ),
    "newcomer": (
        "The strongest is “{term}”, with a count of {count} where it is usually absent.",
        "最突出的是“{term}”：计数 {count}，而平时几乎无人提及。",
    ),
    "quiet": ("Nothing stands out.", "没有明显升温的话题。"),
    "quiet rows": (
        "Chance or usual swings explain the terms below.",
        "下列词语的涨幅可由偶然或平时的波动解释。",
    ),
    "window": ("Window", "统计窗口"),
    "history": ("Compared with", "对比基线"),
    "before each": ("{history} before each", "各窗口之前 {history}"),
    "voices": ("Voices", "窗口声量"),
    "method": ("Method", "方法"),
    "cloud": ("Word cloud, sized by heat", "词云，字号代表热度"),
    "filter": ("Filter terms and examples", "筛选词语或原文"),
    "hot only": ("Hot only", "只看热词"),
    "sort": ("Sort by", "排序"),
    "expand": ("Expand all", "全部展开"),
    "no match": ("Nothing matches the filter.", "没有符合筛选条件的词语。"),
    "term": ("Term", "词语"),
    "related": ("Related: ", "相关词："),
    "also": ("Also related: ", "其他相关词："),
    "trend": ("Trend", "走势"),
    "count": ("Count", "计数"),
    "expected": ("Expected", "预期"),
    "against": ("expected {expected}", "预期 {expected}"),
    "score": ("Score", "热度"),
    "hot": ("hot", "热"),
    "hot count": ("{n:,} hot", "{n:,} 个热词"),
    "not hot": ("listed, not hot", "上榜但不算热"),
    "new": ("new", "新上榜"),
    "continuing": ("continuing", "持续"),
    "blank": ("(blank)", "（空白）"),
    "chart": ("Count against expected", "计数与预期"),
    "scaled": ("history scaled to the window's volume", "历史已按窗口声量折算"),
    "examples": ("Examples", "原文示例"),
    "overview": ("Hot stories in each window", "各窗口的热点数量"),
    "heat map": ("The strongest terms, window by window", "主要热词的热度变化"),
    "cooler": ("hot", "较热"),
    "hotter": ("hottest", "最热"),
    "brief": (
        "To keep this file small, only the {n:,} leading rows have charts. Rank a shorter range for more.",
        "为控制文件大小，仅最靠前的 {n:,} 条附有图表；缩短时间范围可查看其余条目。",
    ),
    "rank": ("Rank", "排名"),
    "first seen": ("First seen", "首次出现"),
    "in history": ("In the history", "历史计数"),
    "working": ("How it was scored", "计算过程"),
    "baselines": ("Expected count: the highest baseline", "预期计数：取各基线的最高值"),
    "baseline history": ("Whole history", "全部历史"),
    "baseline weekday": ("Same weekday", "同一星期几"),
    "baseline hours": ("Same hours", "同一钟点"),
    "tests": ("Tests for hot", "热词判定"),
    "notes": ("About the data", "数据说明"),
    "see notes": ("One note on the data|{n} notes on the data", "{n} 条数据提示"),
    "read": ("Rows read: {rows:,}. Skipped: {skipped:,}.", "共读取 {rows:,} 行，跳过 {skipped:,} 行。"),
    "merged": ("Rows merged as copies: {rows:,}.", "作为重复内容合并 {rows:,} 行。"),
    "columns": ("Columns: {columns}.", "所用列：{columns}。"),
    "zone": ("Time zone: {zone}.", "时区：{zone}。"),
    "no zone": ("Times are taken as written.", "时间按原样读取，未换算时区。"),
    "copies": ("Most copied texts", "重复最多的内容"),
    "copy rows": ("1 copy|{n:,} copies", "重复 {n:,} 次"),
    "copy authors": ("1 author|{n:,} authors", "{n:,} 位作者"),
    "guide": ("How to read this", "如何阅读"),
    "about text": (
        "The voices that used the term: distinct authors where they are known, otherwise documents.",
        "提到该词的声量：有作者信息时按不同作者计，否则按文本条数计。",
    ),
    "about term": (
        "The rows that hold the term, or their distinct authors where those are known.",
        "该词出现的行数；有作者信息时按不同作者计。",
    ),
    "about expected": (
        "The count if the term had kept its usual share of all voices.",
        "该词若保持平时的占比，应有的计数。",
    ),
    "about lift": (
        "How many times the usual, toned down where counts are small.",
        "相当于平时的多少倍；计数很小时会适当压低。",
    ),
    "about bayes": (
        "The window's share of the term's total count, as a Bayesian average.",
        "窗口计数占该词总计数的比例，经贝叶斯平均。",
    ),
    "about newton": (
        "How fast the term's frequency grows per day, by Newton's law of cooling.",
        "按牛顿冷却定律计算的每日升温速度。",
    ),
    "about bayes-newton": (
        "How fast the term's frequency grows per day, as a Bayesian average.",
        "每日升温速度，经贝叶斯平均。",
    ),
    "about hot": (
        "The rise is more than chance and the term's usual swings explain.",
        "涨幅超出了偶然因素和该词平时波动所能解释的范围。",
    ),
    "more": (
        "{n:,} more not shown; to_polars() has them all.",
        "另有 {n:,} 项未显示，可用 to_polars() 查看全部。",
    ),
    "dashboard": ("Hot terms, live", "实时热词"),
    "day": ("Day", "日期"),
    "until": ("Until", "截至"),
    "default": ("default", "默认"),
    "latest": ("Latest", "最新"),
    "explain": ("Explain", "解读"),
    "any term": ("Any term", "任意词语"),
    "back": ("Back to the list", "返回榜单"),
    "token": ("This server needs its access token.", "此服务需要访问令牌。"),
    "sign in": ("Open", "进入"),
    "checked": ("Checked at", "更新于"),
    "offline": ("The server does not answer. Trying again.", "服务器没有响应，正在重试。"),
    "other language": ("中文", "English"),
}


@dataclass(frozen=True)
class Phrases:
    lang: str

    def __call__(self, key: str, **values: object) -> str:
        forms = PHRASES[key][LANGUAGES.index(self.lang)].split("|")
        return forms[0 if values.get("n") == 1 else -1].format(**values)

    def note(self, note: Note) -> str:
        return note.render(self.lang)

    def length(self, length: str) -> str:
        return self(f"unit {length[-1]}", n=int(length[:-1]))

    def span(self, span: Span) -> str:
        return labels.span(span, self("to"))
