// The look of sheets and keys. pdf.py calls these functions, and passes all text as strings.

#let theme = rgb("#1f5a96")
#let muted = rgb("#50555c")
#let aside(body) = text(size: 9.5pt, fill: muted, body)
#let typed(body) = {
  show "−": "-"
  text(font: "DejaVu Sans Mono", size: 0.8em, body)
}
#let indent = 2em

// If the student's name were in the page's style, Typst could reuse no layout between students.
#let running-title = state("running-title")

#let setup(title, body) = {
  // With no date, the same sheet is always the same file.
  set document(title: title, date: none)
  set page(
    paper: "a4",
    margin: (x: 24mm, top: 22mm, bottom: 24mm),
    // Loose pages can be told apart and put back in order.
    footer: context aside[#running-title.get() #h(1fr) #counter(page).display()],
  )
  set text(font: "Libertinus Serif", size: 11pt, lang: "en")
  set par(leading: 0.62em, spacing: 0.95em)
  set list(indent: 0.6em)
  set enum(indent: 0.6em)
  show link: set text(fill: theme)
  body
}

#let masthead(course, title, details) = block(
  width: 100%, stroke: (bottom: 1.2pt), inset: (bottom: 8pt), below: 14pt,
)[
  #text(size: 9pt, fill: theme, tracking: 0.08em, upper(course))
  #block(above: 9pt, below: 11pt, heading(level: 1, text(size: 21pt, title)))
  #details
]

#let paper(course, title, owner, details, body) = {
  pagebreak(weak: true)
  counter(page).update(1)
  running-title.update(title + " · " + owner)
  masthead(course, title)[#owner #h(1fr) #aside(details)]
  body
}

#let name-line = block(above: 22pt)[Name #box(width: 1fr, stroke: (bottom: 0.5pt))]

#let note(body) = block(width: 100%, inset: 7pt, stroke: (left: 2pt + rgb("#a86a08")), body)

#let exercise(number, title, points) = block(above: 20pt, below: 10pt, sticky: true, grid(
  columns: (indent, 1fr, auto),
  align: bottom,
  text(size: 13pt, weight: "bold", fill: theme, number),
  heading(level: 2, text(size: 13pt, title)),
  aside(points),
))

#let part(label, points, prompt, response) = block(above: 14pt, {
  // A question stays on the page of its answer, and a long one may still run over.
  block(sticky: true, below: 0.75em, grid(
    columns: (indent, 1fr, 4.2em),
    strong(label), prompt, align(right, move(dy: 1pt, aside(points))),
  ))
  pad(left: indent, response)
})

#let option(label, body) = block(spacing: 0.7em, sticky: true, grid(
  columns: (1.6em, 1fr),
  strong(label), body,
))

#let guide(body) = block(spacing: 0.7em, sticky: true, aside(body))

#let answer-box(id, unit, height, lead) = block(
  width: 100%, height: height, above: 0.7em, inset: 5pt, radius: 2pt, breakable: false,
  stroke: 0.5pt + luma(140),
  {
    place(left + horizon, lead)
    place(right + bottom, dy: 3pt, text(size: 8pt, fill: muted, typed(id)))
    place(right + top, dy: -1pt, unit)
  },
)

// What cannot break is made smaller if it must be, and never runs off the page.
#let fitted(body) = box(layout(room => {
  let width = measure(body).width
  if width <= room.width { body } else { scale(room.width / width * 100%, reflow: true, box(body)) }
}))

// Tall formulas push the lines apart.
#let tall(body) = {
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  body
}

#let full-size(body) = {
  show math.equation.where(block: false): math.display
  tall(body)
}

// A marker can miss a hyphen before a number. Sheets keep it, since their data are copied out.
#let signed(body) = {
  show regex("\\B-\\d"): it => "−" + it.text.slice(1)
  body
}

#let lead-in(body) = block(width: 100%, sticky: true, body + parbreak())

#let answer(side, working, body) = {
  // The rule tells the working from the question above it.
  if working != [] {
    block(
      width: 100%, sticky: true, inset: (left: 8pt, y: 2pt), stroke: (left: 0.8pt + theme),
      working,
    )
  }
  full-size(grid(
    columns: (auto, 1fr), column-gutter: 0.9em, align: side,
    text(weight: "bold", fill: theme)[Answer], body,
  ))
}

#let step(title) = block(
  above: 15pt, below: 8pt, sticky: true,
  heading(level: 3, text(size: 11pt, fill: theme, title)),
)

#let keys(course, title, body) = {
  running-title.update(title)
  masthead(course, title, aside[For markers only])
  body
}

#let key(owner, ..rows) = {
  block(
    width: 100%, above: 20pt, sticky: true, stroke: (bottom: 0.5pt), inset: (bottom: 5pt),
    heading(level: 2, text(size: 11pt, fill: theme, owner)),
  )
  grid(
    columns: (2.4em, auto, 1fr, auto), column-gutter: 1em, row-gutter: 9pt,
    ..rows.pos().map(((label, id, points, side, answer)) => (
      label, typed(id), full-size(answer), align(right, aside(points)),
    ).map(cell => grid.cell(align: side, cell))).flatten(),
  )
}

// Typst breaks only inline formulas across lines, so a displayed one is an inline one, centred.
#let displayed(formula) = block(width: 100%, spacing: 1.1em, align(center, full-size(formula)))

#let data(caption, sides, header, runs, breakable) = block(
  width: 100%, spacing: 12pt, breakable: breakable,
)[#{
  set align(center)
  set text(size: 10pt)
  if caption != none { block(sticky: true, emph(caption)) }
  grid(columns: runs.len(), column-gutter: 1.6em, ..runs.map(cells => table(
    columns: sides.len(), align: sides, stroke: none, inset: (x: 6pt, y: 3.8pt),
    table.header(table.hline(stroke: 0.8pt), ..header.map(strong), table.hline(stroke: 0.4pt)),
    ..cells,
    table.hline(stroke: 0.8pt),
  )))
}]

#let beside(table, plot) = block(spacing: 12pt, grid(
  columns: (1fr, 1.15fr), align: horizon, table, plot,
))

#let plots(..pictures) = align(center, grid(
  columns: if pictures.pos().len() == 1 { 80mm } else { (1fr, 1fr) },
  gutter: 10pt,
  ..pictures.pos().map(((svg, alt)) => image(bytes(svg), format: "svg", alt: alt, width: 100%)),
))

// At its own size, unless that is wider than the room or taller than half a page.
#let picture(path, alt) = box(context {
  let size = measure(image(path))
  let width = calc.min(size.width, 140mm, size.width * (120mm / size.height))
  fitted(image(path, alt: alt, width: width))
})
