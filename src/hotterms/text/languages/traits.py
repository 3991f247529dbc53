"""What a phrase's words say about it, as bits, so that many phrases can be tested as an array.

A dictionary knows old words only, and its parts of speech are wrong for most titles. So only the first two traits
condemn a phrase by themselves. The others are weighed against counts, by `wholeness` and by the judge.
"""

NO_TERM = 1 << 0
"""It is a time, an amount, a function word or a stray letter."""
FUNCTION_EDGE = 1 << 1
"""It starts or ends with a function word."""
LOOSE_START, LOOSE_END = 1 << 2, 1 << 3
"""At that edge is a word that belongs to a few names (出发吧, Will Smith) and to many clauses (黄金跌, Will Apple)."""
PREPOSITION = 1 << 4
"""It starts with one, as a few names do."""
SPACED = 1 << 5
"""Its script puts spaces between words."""
ONE_WORD = 1 << 6
PROPER = 1 << 7
"""It ends in a name that the dictionary knows."""
ACTION = 1 << 8
"""It starts or ends with a verb, an adjective or an adverb, and so says what happened and not to whom."""
WORDY = 1 << 9
"""It has a function word inside."""
VERB, JOINT = 1 << 10, 1 << 11
"""It is a clause: longer than an idiom, and with a verb or with a function word inside."""
SCRAP = 1 << 12
"""A clause that is longer than titles are, or has a function word that titles don't."""
ORDINARY = 1 << 13
"""One or two words of the dictionary, neither of them a name."""
PAIRED_END = 1 << 14
"""It ends in two lone characters of which the first is a noun: likely a word that the dictionary lacks (营收)."""
CODE = 1 << 15
"""It is an error code or a version."""
PARTICLE_END = 1 << 16
"""It ends in a verb and a word that is a particle in "can't log in" and a preposition in "killed in Gaza"."""
