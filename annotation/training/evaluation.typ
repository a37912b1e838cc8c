#import "/style.typ": *

#show: styled.with(title: data.title, footer: [#if data.leaky [*Leaky figures* · ]#data.title])

#text(muted)[Evaluation of a training run]
= #data.title
#facts(data.facts)

#for caution in data.cautions {
  block(width: 100%, inset: 6pt, stroke: 0.8pt, strong(caution))
}

#let section(of, body) = block(breakable: of.rows.len() > 30)[
  == #of.title
  #text(muted, of.note)
  #body
]

#for each in data.tables {
  section(each, table(
    columns: (2fr,) + (1fr,) * (each.columns.len() - 1),
    align: (column, _) => if column == 0 { left } else { right },
    inset: (x: 4pt, y: 3pt),
    table.header(..each.columns.map(strong)),
    ..each.rows.flatten(),
  ))
}

#let matrix = data.confusion
#section(matrix, text(6.5pt, table(
  columns: (1fr,) * matrix.columns.len(),
  align: center,
  inset: (x: 0pt, y: 4pt),
  stroke: hairline,
  fill: (column, row) => if column == row { luma(230) },
  ..matrix.columns.map(strong),
  ..matrix.rows.map(((label, ..counts)) => (strong(label), ..counts.map(n => if n > 0 [#n] else []))).flatten(),
)))
