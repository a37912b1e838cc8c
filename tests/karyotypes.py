from inference.karyotype import CLASSES


def chromosomes(sex, *changes):
    """Pairs of class and mark: `+21` and `-7` add and remove a copy, and `20=del(20)(q11.2)` marks one."""
    cell = [(label, "") for label in (*CLASSES[:22], *CLASSES[:22], *sex)]
    for change in changes:
        label, _, mark = change.lstrip("+-").partition("=")
        if change[0] != "+":
            cell.remove((label, ""))
        if change[0] != "-":
            cell.append((label, mark))
    return cell
