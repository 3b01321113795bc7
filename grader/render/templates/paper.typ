// The look of sheets and keys. pdf.py calls these functions, and passes all text as strings.

#let theme = rgb("#1f5a96")
#let muted = rgb("#50555c")
#let aside(body) = text(size: 9.5pt, fill: muted, body)
#let typed(body) = text(font: "DejaVu Sans Mono", size: 0.8em, body)
#let indent = 2em

#let setup(title, body) = {
  // With no date, the same sheet is always the same file.
  set document(title: title, date: none)
  set text(font: "Libertinus Serif", size: 11pt, lang: "en")
  set par(leading: 0.62em, spacing: 0.95em)
  set list(indent: 0.6em)
  set enum(indent: 0.6em)
  show link: set text(fill: theme)
  body
}

// If the student's name were in the page's style, Typst could reuse no layout between students.
#let running-title = state("running-title")

#let paper(course, title, owner, details, ask-name, body) = page(
  paper: "a4",
  margin: (x: 24mm, top: 22mm, bottom: 24mm),
  // Loose pages can be told apart and put back in order.
  footer: context aside[#running-title.get() #h(1fr) #counter(page).display()],
)[
  #counter(page).update(1)
  #running-title.update(title + " · " + owner)
  #block(width: 100%, stroke: (bottom: 1.2pt), inset: (bottom: 8pt), below: 14pt)[
    #text(size: 9pt, fill: theme, tracking: 0.08em, upper(course))
    #block(above: 9pt, below: 11pt, heading(level: 1, text(size: 21pt, title)))
    #owner #h(1fr) #aside(details)
  ]
  #if ask-name {
    block(above: 22pt)[Name #box(width: 1fr, stroke: (bottom: 0.5pt))]
  }
  #body
]

#let note(body) = block(width: 100%, inset: 7pt, stroke: (left: 2pt + rgb("#a86a08")), body)

#let exercise(number, title, points) = block(above: 20pt, below: 10pt, sticky: true, grid(
  columns: (indent, 1fr, auto),
  align: bottom,
  text(size: 13pt, weight: "bold", fill: theme, str(number)),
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

#let answer-box(id, height) = block(
  width: 100%, height: height, above: 0.7em, inset: 5pt, radius: 2pt, breakable: false,
  stroke: 0.5pt + luma(140),
  text(fill: muted, typed(id)),
)

#let answer(body) = [#text(weight: "bold", fill: theme)[Answer] #h(0.6em) #body]

#let step(title) = block(
  above: 15pt, below: 8pt, sticky: true,
  heading(level: 3, text(size: 11pt, fill: theme, title)),
)

// Typst breaks only inline formulas across lines, so a displayed one is an inline one, centred.
#let displayed(formula) = block(width: 100%, spacing: 1em, {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  align(center, formula)
})

#let data(caption, sides, header, runs) = align(center, block(spacing: 12pt, {
  set text(size: 10pt)
  if caption != none { block(sticky: true, emph(caption)) }
  grid(columns: runs.len(), column-gutter: 1.6em, ..runs.map(cells => table(
    columns: sides.len(), align: sides, stroke: none, inset: (x: 6pt, y: 3.2pt),
    table.header(table.hline(stroke: 0.8pt), ..header.map(strong), table.hline(stroke: 0.4pt)),
    ..cells,
    table.hline(stroke: 0.8pt),
  )))
}))

#let plots(..pictures) = {
  let across = calc.min(2, pictures.pos().len())
  align(center, grid(
    columns: (if across == 1 { 54% } else { 1fr },) * across,
    gutter: 10pt,
    ..pictures.pos().map(((svg, alt)) => image(bytes(svg), format: "svg", alt: alt, width: 100%)),
  ))
}
