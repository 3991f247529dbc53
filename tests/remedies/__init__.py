"""Refusals, each with what a user does who takes its advice.

A case has the command that is refused, and then the steps of the remedy, parted by `&&`. In those, `...` is the refused
command, and `«pattern»` is what the pattern's group finds in the message. Besides hotterms's commands, a step may be
`mv`, `rm`, `mkdir`, `export` or `unzip`. After `serve ARGUMENTS |` comes a request. The last step must print what the
case `shows`: by default the surge, with its count.
"""

from remedies import analyses, reading, services

CASES = [*reading.CASES, *analyses.CASES, *services.CASES]
