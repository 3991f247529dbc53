"""Removes a store's old days, and all that the catalog holds of their rows."""

from datetime import date, timedelta
from pathlib import Path

from hotterms.errors import Error
from hotterms.store import catalog, datafiles
from hotterms.store.transaction import begin

_REMNANT = 0.01
"""No more than this share of the rows may be strays with a wrong date."""


def prune(folder: Path, before: date, force: bool) -> int:
    day = before.isoformat()
    catalog.check(folder)  # Only an add may create a store.
    with begin(folder) as transaction:
        db, metadata = transaction.db, transaction.metadata
        files = datafiles.select(db)
        old = [file for file in files if file.day < day]
        removed, total = (sum(file.rows for file in each) for each in (old, files))
        if not removed:
            return 0
        is_future = before > date.today() + timedelta(days=1)
        looks_like_typo = is_future or total - removed <= _REMNANT * total
        if looks_like_typo and not force:
            first, last = min(file.day for file in old), max(file.day for file in old)
            raise Error("store.prunes_all", day=day, rows=removed, total=total, first=first, last=last)
        for file in old:
            transaction.retire(file)
        db.execute("DELETE FROM ids WHERE day < ?", (day,))
        db.execute("UPDATE sources SET pruned = 1 WHERE coalesce(first_day < ?, 1)", (day,))
        metadata.pruned_before = max(day, metadata.pruned_before or day)
        metadata.lost = {each: rows for each, rows in metadata.lost.items() if each >= day}
        transaction.commit()
        catalog.scrub(db)
    return removed
