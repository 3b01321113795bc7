"""Working on the server: its reading, and its attempts."""

SPEC = """\
title: A coin
data: {N: 43, D: 13}
model:
  parameters: {theta: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, theta)
text: '{{ D }} heads in {{ N }} tosses.'
parts:
  derive: {ask: estimator, working: true, points: 3}
"""
START = "l = D ln theta + (N-D) ln(1-theta)\nl' = D/theta - (N-D)/(1-theta)"


def test_only_a_new_derivation_costs_an_attempt(course, serve):
    course.write("exercises/steps.yaml", SPEC)
    course.use("steps")
    visits = serve("attempts: 3")
    texts = (START, f"Take logs.\n{START}", "No idea.", f"{START}\nso theta = D/N")
    replies = [visits.submit("s1", "derive", text, exercise="steps") for text in texts]
    assert [reply["attempts_left"] for reply in replies] == [2, 2, 2, 1]
    assert (replies[0]["score"], replies[-1]["score"]) == (2, 3)
