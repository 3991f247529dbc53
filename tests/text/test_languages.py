"""Terms as users mean them. Each case plants spellings of one thing in the chatter of its language."""

import math

import pytest
import wordfreq
from streams import LAST, Stream, chinese, english

import hotterms
from hotterms.text.languages.spaced import zipf


def chatter(words, links, gap=" "):
    words, links = words.split(), links.split()
    return lambda draw: gap.join(draw.choice(words) + draw.choice(links).replace("_", " ").strip("-") for _ in range(5))


SPANISH = chatter(
    "casa calle escuela tren parque mercado libro amigo cena playa río puerta", "_de_la _en_el _y _para -"
)
RUSSIAN = chatter("дом улица школа поезд парк рынок книга друг ужин пляж река дверь", "_и _на _для _это -")
KOREAN = chatter("학교 기차 공원 시장 친구 저녁 바다 회사 음악 영화 날씨 사진", "에서 는 를 도 -")
JAPANESE = chatter("学校 電車 公園 市場 友達 夕食 音楽 映画 天気 写真 カメラ ホテル", "の と で を は", "")
THAI = chatter("โรงเรียน รถไฟ ตลาด เพื่อน อาหาร ทะเล ดนตรี อากาศ หนังสือ ถนน", "และ ของ ที่ -", "")
KHMER = chatter("សាលា ផ្សារ មិត្ត អាហារ សមុទ្រ សៀវភៅ ផ្លូវ ផ្ទះ ទឹក ភ្នំ", "- _", "")
AMHARIC = chatter("ቤት መንገድ ገበያ ጓደኛ ምግብ ባህር መጽሐፍ ከተማ ውሃ ተራራ", "-")
GERMAN = chatter("Haus Straße Schule Zug Park Markt Buch Freund Bar Strand Fluss Tür", "_und _im -")

CASES = [
    (english, ["coupon", "coupons"], "coupon", 24),
    (english, ["battery", "batteries"], "battery", 24),
    (english, ["error 50312", "code 50312", "got 50312"], "50312", 24),
    (english, ["version 7.2.19", "since 7.2.19", "on 7.2.19"], "7.2.19", 24),
    (english, ["Will Turner"], "Will Turner", 24),
    (english, ["Apollo Mark I"], "Apollo Mark I", 24),
    (english, ["U.N. convoy"], "U.N. convoy", 24),
    (english, ["is not charging", "still not charging", "not charging"], "not charging", 24),
    (english, ["can't sign up,"], "can't sign up", 24),
    (english, ["flooded in"], "flooded", 24),
    (english, ["#LemonTart"], "#LemonTart", 24),
    (english, ["lemon tart", "lemon tart", "#LemonTart"], "lemon tart", 16),
    (english, ["Beyoncé", "Beyoncé", "Beyonce"], "Beyoncé", 16),
    (chinese, ["报错50312", "提示50312", "返回50312"], "50312", 24),
    (chinese, ["#青山十年之约#"], "青山十年之约", 24),
    (chinese, ["，青山市政府印发《青山湖保护条例》"], "青山湖保护条例", 24),
    (GERMAN, ["Bär"], "Bär", 24),
    (SPANISH, ["el terremoto de", "los terremotos en", "un terremoto 12 de marzo"], "terremoto", 24),
    (RUSSIAN, ["наводнение", "наводнение в", "после наводнения", "о наводнении"], "наводнение", 24),
    (KOREAN, ["태풍", "태풍이", "태풍은", "태풍으로"], "태풍", 24),
    (JAPANESE, ["新型ロケットが", "新型ロケットの", "新型ロケットを"], "新型ロケット", 24),
    (THAI, ["แผ่นดินไหว"], "แผ่นดินไหว", 24),
    (KHMER, ["ព្យុះ"], "ព្យុះ", 24),
    (AMHARIC, ["ጎርፍ"], "ጎርፍ", 24),
]


@pytest.mark.parametrize(("sentence", "spellings", "term", "count"), CASES, ids=[ascii(case[1][-1]) for case in CASES])
def test_one_thing_is_one_whole_row(sentence, spellings, term, count):
    stream, gap = Stream(sentence).chatter(size=80), "" if sentence in (chinese, JAPANESE, THAI, KHMER) else " "
    said = spellings * (24 // len(spellings))
    stream.post(LAST, [gap.join([stream.sentence(), spelling, stream.sentence()]) for spelling in said])
    assert [(row.term, row.count, row.hot) for row in hotterms.rank(stream.frame()).rows] == [(term, count, True)]


@pytest.mark.parametrize("code", ["en", "es", "ru", "ja", "ko"])
def test_frequencies_are_those_of_wordfreq(code):
    for word, frequency in list(wordfreq.get_frequency_dict(code, "small").items())[::97]:
        assert zipf(word, code) == pytest.approx(9 + math.log10(frequency)) or word != word.casefold()
    assert zipf("zzqzzq", code) == 0
