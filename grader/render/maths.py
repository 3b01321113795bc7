from grader.render.escaping import printable as printable
