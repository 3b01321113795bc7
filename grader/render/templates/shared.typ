// Typst reuses a layout only for content from the same place in the source, and a student's own
// data move everything that follows them. Source that passes through here is all from one place.

#import "/paper.typ"
#let shared(source) = eval(source, mode: "markup", scope: dictionary(paper))
