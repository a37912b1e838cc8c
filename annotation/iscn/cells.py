"""From the chromosomes of a cell, and the marks on them, to its changes in ISCN."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from annotation.iscn.checker import check, parse
from annotation.iscn.contents import Abnormal, Contents, identity, letters, nearest_ploidy, size, spelled_out, taken
from annotation.iscn.drafting import read_change
from annotation.iscn.lineage import resolve
from annotation.iscn.model import AUTOSOMES, CHROMOSOMES, ONE, Change, Numerical, Structural, Term, Unidentified
from annotation.iscn.order import in_order
from annotation.iscn.symbols import EXCHANGES
from inference.errors import InputError
from inference.karyotype import UNASSIGNED

_MARKER = Unidentified("mar")


@dataclass(frozen=True)
class Complement:
    """What one cell holds."""

    normal: Counter[str]
    abnormal: Counter[Abnormal]
    faults: tuple[str, ...] = ()
    """Marks that could not be used. Their chromosomes still count as abnormal."""

    @property
    def ploidy(self) -> int:
        return nearest_ploidy(self.normal.total() + sum(size(each) for each in self.abnormal.elements()))

    @property
    def sex(self) -> str:
        """The sex chromosomes, rearranged ones included."""
        return letters(self.normal + Counter(name for each in self.abnormal.elements() for name in taken(each)))

    def origin(self, usual: str) -> str:
        """The sex chromosomes that the cell started with. `usual`, XX or XY, decides where the cell cannot."""
        sex, ploidy = self.sex, self.ploidy
        if len(sex) == ploidy and "X" in sex:
            return sex
        male = "Y" in sex or (len(sex) < ploidy and usual == "XY")
        return "X" * (ploidy - male * (ploidy // 2)) + "Y" * male * (ploidy // 2)

    def changes(self, usual: str) -> tuple[Change, ...]:
        """An abnormal chromosome takes the place of a missing normal one, and is extra if none is missing."""
        missing = Contents.before_changes(self.origin(usual), self.ploidy).normal
        missing.subtract(self.normal)
        found: list[Change] = []
        for abnormal in sorted(self.abnormal.elements(), key=lambda each: (-len(taken(each)), str(each))):
            names = [name for name in taken(abnormal) if name in CHROMOSOMES]
            if size(abnormal) != 1 or any(missing[name] > 0 for name in names):
                missing.subtract(names)
                found.append(abnormal)
            else:
                found.append(replace(abnormal, sign="+"))
        for name, copies in missing.items():
            found += [Numerical(name, sign="-" if copies > 0 else "+")] * abs(copies)
        return in_order(found)


class Reader:
    """Reads the cells of one case, so that a rearrangement has one spelling in all of them."""

    def __init__(self, marks: Iterable[str]) -> None:
        self._given: list[Structural] = []
        for mark in sorted(set(marks)):
            with suppress(InputError):
                if isinstance(change := read_change(mark), Structural):
                    self._given.append(change)
        self._spellings: dict[Abnormal, Abnormal] = {}
        for change in sorted(self._given, key=lambda change: not change.origin):
            self._spelling(change)

    def karyogram(self, chromosomes: Sequence[tuple[str, str]]) -> Complement:
        """Each chromosome is its class and the abnormality marked on it, if any."""
        normal = Counter(label for label, mark in chromosomes if label in CHROMOSOMES and not mark)
        held: list[tuple[str, Abnormal]] = []
        faults = []
        classes = Counter(label for label, _ in chromosomes)
        for label, mark in chromosomes:
            if label in CHROMOSOMES and not mark:
                continue
            try:
                change = self._marked(label, mark, classes[label])
            except InputError as error:
                faults.append(str(error))
                change = Structural((Term("der", (label,), doubtful=True),)) if label in CHROMOSOMES else _MARKER
            if isinstance(change, Numerical):
                normal[label] += 1
            else:
                held.append((label, change))
        return Complement(normal, self._joined(held, normal, faults), tuple(dict.fromkeys(faults)))

    def notes(self, count: int, sex: str, findings: str) -> Complement | None:
        """A cell as noted at the microscope; None unless the notes account for its count."""
        listed = ",".join(part for part in (str(count), sex, findings) if part)
        checked = check(listed)
        if checked.verdict == "invalid" and checked.suggestion is None:
            return None
        with suppress(InputError):
            line, *others = resolve(parse(checked.suggestion or listed))
            if line.contents and line.exact and not others and line.contents.count.low == count:
                spelled = Counter(self._spelling(each) for each in line.contents.abnormal.elements())
                return Complement(+line.contents.normal, spelled)
        return None

    def _spelling(self, change: Abnormal) -> Abnormal:
        full = spelled_out(change, self._given)
        assert not isinstance(full, Numerical)
        single = replace(full, sign="", times=ONE)
        if isinstance(single, Unidentified):
            single = replace(single, amount=ONE)
        return self._spellings.setdefault(identity(single), single)

    def _marked(self, label: str, mark: str, copies: int) -> Change:
        if not mark:
            if label == UNASSIGNED:
                raise InputError("A chromosome has no class, and counts as a marker.")
            return _MARKER
        change = read_change(mark)
        if isinstance(change, Numerical):
            agrees = copies > 2 if change.sign == "+" else copies < 2
            if agrees and change.chromosome == label and label in AUTOSOMES:
                return change
            raise InputError(f"Gains and losses follow from the number of copies. Remove the mark {mark}.")
        if isinstance(change, Structural) and label in CHROMOSOMES and label not in change.head.names:
            raise InputError(f"The mark {mark} is on a chromosome {label}.")
        return self._spelling(change)

    def _joined(self, held: list[tuple[str, Abnormal]], normal: Counter[str], faults: list[str]) -> Counter[Abnormal]:
        """Makes one exchange of the derivatives that belong together. Its mark may be on one of them only."""
        abnormal: Counter[Abnormal] = Counter()
        parts: dict[Abnormal, list[tuple[str, bool]]] = {}
        for label, change in held:
            if exchange := _exchange_of(change):
                whole = size(change) > 1
                parts.setdefault(self._spelling(exchange), []).append((label if whole else taken(change)[0], whole))
            else:
                abnormal[change] += 1
        for change, marked in parts.items():
            assert isinstance(change, Structural)
            wanted, have = Counter(taken(change)), Counter(name for name, _ in marked)
            if any(whole for _, whole in marked) and (unmarked := wanted - have):
                if unmarked <= normal:
                    normal.subtract(unmarked)
                    have += unmarked
                else:
                    faults.append(f"{change} needs a chromosome {', '.join(unmarked)}, and the cell has none left.")
            while wanted <= have:
                abnormal[change] += 1
                have -= wanted
            for name, copies in have.items():
                head = Term("der", (name if name in CHROMOSOMES else "?",))
                abnormal[self._spelling(Structural((head, change.head)))] += copies
        return abnormal


def _exchange_of(change: Abnormal) -> Structural | None:
    """The exchange between chromosomes that this is, or that alone made this derivative."""
    if not isinstance(change, Structural):
        return None
    *heads, last = change.terms
    if last.symbol not in EXCHANGES or len(last.names) < 2:
        return None
    if not heads:
        return change
    simple = len(heads) == 1 and heads[0].symbol == "der" and len(heads[0].names) == 1 and not heads[0].doubtful
    return Structural((last,)) if simple else None
