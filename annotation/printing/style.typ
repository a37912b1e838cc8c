// The look that all of Karyo's documents share.

#let data = json(bytes(sys.inputs.data))

#let muted = luma(90)
#let hairline = 0.5pt + luma(190)

// Use as `#show: styled.with(title: "…")`. `footer` stands to the left of the page number.
#let styled(title: "", paper: "a4", footer: none, body) = {
  set document(title: title)
  set text(font: ("FiraGO", "Noto Sans CJK JP"), size: 9.5pt, hyphenate: false)
  set page(
    paper: paper,
    margin: (x: 20mm, top: 20mm, bottom: 22mm),
    footer: context text(8pt, muted, grid(
      columns: (1fr, auto),
      column-gutter: 2em,
      footer, counter(page).display((page, all) => [Page #page of #all], both: true),
    )),
  )
  set table(stroke: (_, _) => (bottom: hairline), inset: (x: 4pt, y: 4pt))
  show heading: set block(above: 1.5em, below: 0.7em)
  show heading.where(level: 1): set text(14pt)
  show heading.where(level: 2): set text(10pt)
  body
}

// Pairs of label and value, one pair a row.
#let facts(pairs, width: auto) = grid(
  columns: (width, 1fr),
  column-gutter: 1em,
  row-gutter: 0.65em,
  ..pairs.map(((label, value)) => (text(muted, label), [#value])).flatten(),
)
