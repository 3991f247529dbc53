"""tweets.js of a Twitter or X archive: JSON, behind an assignment."""

import html
import re
from collections.abc import Iterator

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports.posts import Export, Post
from hotterms.reading.exports.streams import Document
from hotterms.reading.raw import Layout

_ASSIGNMENT = re.compile(rb"\s*(?:window\.YTD\.(\w+)\.part\d+|Grailbird\.data\.(tweets)_\w+)\s*=")
_PARTS_WITH_POSTS = (b"tweet", b"tweets", b"deleted_tweet", b"deleted_tweets", b"community_tweet")
_ADDRESS = re.compile(r"^(?:RT @\w+: )?(?:@\w+ )*")
"""What Twitter puts before a retweet or a reply."""


def recognise(file: TextFile, start: bytes) -> Export | None:
    if not (match := _ASSIGNMENT.match(start)):
        return None
    if (match[1] or match[2]) not in _PARTS_WITH_POSTS:
        raise Error("exports.twitter_part", source=file.name)
    skip, roles = match.end(), {"time": "created_at", "text": "full_text", "id": "id"}
    return Export(file.name, Layout(Message("exports.twitter"), roles), lambda: _posts(file, skip))


def _posts(file: TextFile, skip: int) -> Iterator[Post]:
    for entry in Document(file, skip).objects():
        tweet = entry["tweet"] if isinstance(entry.get("tweet"), dict) else entry
        text = str(tweet.get("full_text") or tweet.pop("text", None) or "")
        yield tweet | {"id": tweet.get("id_str") or tweet.get("id"), "full_text": html.unescape(_ADDRESS.sub("", text))}
