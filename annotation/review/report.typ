// A case's report. document.py supplies `data`.
#import "/style.typ": *

#let accent = rgb("#17406d")
// Left to right, whatever script the text is in, so that a name cannot reorder its neighbours.
#let apart(parts) = parts.map(part => "\u{2068}" + part + "\u{2069}").join("  ·  ")
#let paragraphs(words) = for line in words.split("\n").filter(line => line.trim() != "") { par(line) }

// ISCN has no spaces, so a long result is set in pieces that end at its commas and slashes.
#let notation(result) = for piece in result.matches(regex("[^,/ ]{1,40}[,/ ]*|[,/ ]+")) { box(piece.text.trim()); if piece.text.ends-with(" ") [ ] }

#show: styled.with(
  title: data.title + " " + data.accession,
  paper: data.paper,
  footer: {
    apart((..data.identifiers, data.accession))
    linebreak()
    apart((data.status, data.edition, data.footer).filter(part => part != ""))
  },
)
#set page(
  margin: (x: 20mm, top: 16mm, bottom: 26mm),
  foreground: if data.watermark != "" {
    rotate(-40deg, text(110pt, weight: "bold", fill: rgb(190, 30, 30, 36), data.watermark))
  },
)
#set par(spacing: 0.85em, leading: 0.58em)
#show heading.where(level: 2): set text(accent)
#show heading.where(level: 2): set block(above: 1.35em, below: 0.65em)

#grid(
  columns: (auto, 1fr),
  align: (left + horizon, right + horizon),
  column-gutter: 2em,
  if data.logo != none { image(data.logo, width: 55mm, height: 16mm, fit: "contain", alt: "Logo") },
  {
    text(12pt, weight: "bold", accent, data.letterhead)
    if data.address != "" { linebreak(); text(8.5pt, muted, data.address) }
  },
)
#v(0.3em)
#line(length: 100%, stroke: 1.2pt + accent)
#v(0.3em)
#grid(
  columns: (1fr, auto),
  align: (left + bottom, right + bottom),
  heading(data.title), text(11pt, weight: "bold", accent, upper(data.status)),
)
#v(0.3em)

#for notice in data.notices {
  block(width: 100%, inset: 7pt, stroke: 0.8pt + luma(40), paragraphs(notice))
}

#block(width: 100%, inset: (y: 8pt), stroke: (y: hairline), {
  grid(
    columns: (3fr, 2fr),
    column-gutter: 1.5em,
    facts(data.patient.enumerate().map(((row, (label, value))) => (label, if row == 0 { strong(value) } else { value })), width: 26mm),
    facts(data.specimen, width: 18mm),
  )
  block(above: 0.65em, facts((("Indication", data.indication),), width: 26mm))
})

#for section in data.sections {
  heading(level: 2, section.title)
  if "result" in section {
    block(width: 100%, inset: 9pt, fill: rgb("#eef3f9"), stroke: (left: 2.5pt + accent), text(12.5pt, weight: "bold", notation(section.result)))
  }
  if "note" in section { par(text(8.5pt, muted, section.note)) }
  if "text" in section { paragraphs(section.text) }
  if "facts" in section {
    let (numbers, words) = (section.facts.slice(0, -2), section.facts.slice(-2))
    grid(
      columns: numbers.len() * (1fr,),
      row-gutter: 0.55em,
      ..numbers.map(((label, _)) => text(muted, label)),
      ..numbers.map(((_, value)) => strong(value)),
    )
    block(above: 1em, facts(words, width: 26mm))
  }
  if section.at("lines", default: ()) != () {
    table(
      columns: (26mm + 1em, 1fr, auto),
      align: (left, left, right),
      inset: (x: 0pt, y: 4pt),
      table.header(..("Line", "Karyotype", "Cells").map(label => text(muted, label))),
      ..section.lines.map(((number, karyotype, cells)) => (number, notation(karyotype), cells)).flatten(),
    )
  }
  if "remark" in section { paragraphs(section.remark) }
}

#block(breakable: false, above: 1.6em, width: 100%, inset: (top: 8pt), stroke: (top: 1.2pt + accent), {
  grid(
    columns: 3 * (1fr,),
    column-gutter: 1.5em,
    ..data.signatures.map(each => {
      text(8.5pt, muted, each.role)
      linebreak()
      if each.at == "" { each.name } else { strong(each.name); linebreak(); text(8.5pt, each.at) }
    }),
  )
  if data.watermark == "" { par(text(8pt, muted)[Signed electronically.]) }
})

#let figure-height = if data.figures.len() == 1 { 150mm } else { 100mm }
#for (index, each) in data.figures.enumerate() {
  block(breakable: false, width: 100%, above: 1.2em, {
    if index == 0 { heading(level: 2, data.figures_title) }
    par({ strong(notation(each.name)); h(1em); text(8.5pt, muted, each.note) })
    if each.cell != none {
      block(stroke: hairline, inset: 1pt, image(str(each.cell) + ".png", width: 100%, height: figure-height, fit: "contain", alt: each.name))
    }
  })
}
