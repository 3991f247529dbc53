"""What the usual Chinese and English headers mean. Each pattern matches a whole `key`."""

import re
import unicodedata
from collections.abc import Collection, Iterable

_WHEN = "(?:time|date|datetime|timestamp|时间|時間|日期|时间戳)"
_WHAT = "(?:text|content|body|内容|內容|正文|文本)"

TIME = (
    "time",
    rf"(?:publish(?:ed)?|pub|post(?:ed)?|.*(?:发布|發布|發佈|发表|發表|发帖|发文|发送)|评论|評論|留言|comment)(?:{_WHEN}|at|on)"
    "|published|posted",
    rf"{_WHEN}|ts|dt|day|when|日期时间|(?:created?|creation|sent|event|创建|創建|提交|搜索)(?:{_WHEN}|at|on|utc)|created",
    rf"opened(?:at|on)?|open{_WHEN}|at|(?:review)?submit(?:ted)?(?:at|on|dateandtime|{_WHEN})?|已创建",
    rf".*{_WHEN}.*|syscreatedon",
)
"""Best first, as in the tuples below."""
OTHER_TIME = (
    ".*(?:crawl|scrap|fetch|collect|export|insert|ingest|updat|modif|edit|regist|birth|join|expir|user|account"
    "|抓取|爬取|采集|採集|导出|導出|入库|更新|修改|编辑|注册|註冊|生日|出生).*"
)
"""Times, but not of when the row was written."""
REPLY = (
    ".*(?:repl[yi]|respon[sd]|resol[uv]|closed|^due|due$|duedate|lastview|回复|回覆|答复|办结|解决|关闭|到期|截止).*"
)
"""What came of a row later. Its time or text is the row's own only where there is no other."""

QUERY = "(?:search|top)?quer(?:y|ies)|(?:热门|搜索)?查询|查询词"
BODY = (
    "text",
    rf"(?:full|raw|post|tweet|comment|message|review|note|self|微博|笔记|帖子|文章|新闻|评论|評論|评价|留言|弹幕|反馈)?{_WHAT}"
    "|comment|message|msg|tweet|post|review|feedback|document|评论|評論|评价|留言|弹幕|博文|微博|消息|反馈|(?:留言|投诉|反馈|诉求)(?:详情|詳情)",
    rf".*{_WHAT}|comments|{QUERY}|question|answer|问题|問題|回答",
    "description|desc|summary|abstract|details?|.*描述|摘要|简介|详情",
)
TITLE = (
    "title|headline|subject|标题|標題|题目|主题",
    ".*(?:title|标题|標題)|(?:留言|投诉|反馈|诉求|工单)(?:主题|主題)",
)
SUMMARY, DESCRIPTION = "summary|shortdescription|概要|摘要|简短描述", "description|描述"
"""The title and the body of a ticket."""
TICKET = "issue(?:key|id|type)|shortdescription|简短描述|(?:问题|事务)(?:关键字|类型)"
COMMENT = ".*(?:comment|reply|评论|評論|留言|回复|弹幕).*"

TERM = (
    "term",
    "word|tag|词|词元|詞|詞元",
    "terms|words|token|keyword|hashtag|searchterms?|searchkeyword|搜索字词|搜索关键词|词语|词汇|词条|热词|单词|关键词|关键字|關鍵詞|關鍵字|搜索词|标签|標籤",
)
COUNT = (
    "count",
    "counts|cnt|freq|frequency|occurrences|(?:出现|出現|搜索)?(?:次数|次數)|频次|頻次|频数|词频|詞頻|计数",
)
EVENTS = (
    "(?:event|search|query)(?:count|cnt|volume)|(?:total|unique|totalunique|numberof|num)?(?:searches|events)"
    "|事件数|事件數|事件计数|事件次数|搜索量|搜索数|搜尋次數|检索量|检索次数|查询次数"
)
"""What consoles call a count."""
MEASURES = (
    "(?:url|total)?(?:clicks|impressions|impr)|(?:点击|點擊|展现|展示|曝光)(?:量|数|次数|次數)?",
    "(?:total|active|unique)?(?:users|visitors|visits|sessions|views|pageviews)|pv|uv|total|volume|.*count"
    "|(?:搜索|访问|浏览|访客|用户|会话)(?:人数|人气|指数|量|数|次数)|数量|人数",
)
"""Counts only in a report on terms."""
NO_COUNT = (
    ".*(?:(?<!un)id|rank|position|page|hour|year|month|week|code|number|排名|序号|编号)|column1|unnamed0|index"
    "|.*(?:result|like|repost|share|结果|点赞|转发).*"
)
AUTHOR = (
    "author",
    "(?:user|author|sender|用户|用戶|作者|发布者|评论者|评论人|博主)id(?:str)?|uid",
    "user|(?:user|author|screen)name|userscreenname|用户|用戶|用户名|用戶名|作者|发布者|发布人|评论者|评论人|博主|账号",
    "(?:user)?nickname|sender|用户名称|(?:用户|用戶|作者|评论者)?(?:昵称|暱稱)",
    "reporter|caller(?:id)?|requester|留言(?:用户|用戶|人|者)|报告人|发送人",
)
_ID = "(?:id|idstr|uuid|key|no|number|编号|編號|号)"
ID = (
    "id|idstr|uuid|guid|mid|编号|編號",
    rf"(?:comment|reply|review|message|msg|answer|feedback|评论|評論|回复|评价|留言|消息|回答|弹幕|反馈){_ID}|rpid|cid",
    "(?:post|tweet|status|note|article|news|doc|document|question|ticket|issue|case|event|record|row|log|request"
    rf"|微博|帖子|笔记|文章|新闻|问题|工单|事件|记录|日志){_ID}|sysid",
)
"""A comment's own id comes before that of the post that it is under."""
ORIGIN = (
    "(?:host|server|node|instance|machine|pod|site|shop|branch)(?:name|id)?"
    "|(?:服务器|主机|节点|实例|站点|门店)(?:名|名称|id)?"
)
"""Where a row was recorded. Rows that differ in this are different rows."""
NO_TEXT = (
    ".*(?:url|link|链接|連結|网址|头像|avatar|编号|序号|地址|属地|位置|来源|來源|设备|useragent)"
    "|id|.*[a-z]{4}id|ip|source|channel|category|type|status|lang|language|location|region|city|country|device"
    "|name|email|渠道|平台|分类|类型|状态|地区|城市|省份|性别|姓名"
)

PERSON = ".*(?:name|edby|assignee|assignedto|owner|group|人|者|用户|姓名|名称|单位|部门)"


def key(header: str) -> str:
    """A header without its case, width, punctuation and remarks in brackets."""
    header = unicodedata.normalize("NFKC", header).lower()
    return re.sub(r"(?<=.)\(.*\)|[\W_]", "", header)


def find_header(name: str, headers: Collection[str]) -> str | None:
    """The header that a user means: as written, else in another case or spacing, else by its position."""
    if name in headers:
        return name
    close = [header for header in headers if key(header) and key(header) in (key(name), f"column{name}")]
    return close[0] if len(close) == 1 else None


def matches(header: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, key(header)))


def matching(pattern: str, headers: Iterable[str]) -> list[str]:
    return sorted(header for header in headers if matches(header, pattern))


def is_usual(header: str) -> bool:
    return bool(re.fullmatch("|".join((*TIME[:3], *BODY[:2], TITLE[0], *TERM, *COUNT, *AUTHOR)), key(header)))
