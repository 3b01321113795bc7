import pytest

COIN = """
title: Coin
data: {N: 20, D: 7}
model:
  parameters: {theta: {min: 0, max: 1}}
  likelihood: D ~ binomial(N, theta)
  prior: theta*(1 - theta)
text: '{{ D }} heads in {{ N }} tosses.'
parts:
  L: {ask: likelihood}
  log: {ask: log_likelihood}
  slope: {ask: derivative}
  equation: {ask: equation}
  formula: {ask: estimator}
  mle: {ask: estimate}
  map_formula: {ask: estimator, method: map}
  map: {ask: estimate, method: map, points: 2}
  loss: {ask: log_likelihood, negative: true}
  at: {ask: likelihood, at: {theta: 0.5}}
  log_at: {ask: log_likelihood, at: {theta: 0.5}}
  slope_at: {ask: derivative, at: {theta: 0.5}}
  several: {ask: likelihood, at: {theta: [0, 0.5]}}
  no_data: {ask: estimator, method: map, at: {D: 0, N: 0}}
  odds: {ask: estimate, of: theta/(1 - theta)}
  tails: {prompt: Tails?, answer: N - D}
"""
# b = 4483/361.5 is not round, and the residuals are small beside the weights.
FISH = """
title: Fish
data:
  x: [30, 32, 35, 38, 41]
  y: [372, 391, 440, 465, 514]
model:
  parameters: {b: {}, sigma: {min: 0}}
  likelihood: y_i ~ normal(b*x_i, sigma)
text: '{{ table(x, y) }}'
parts:
  log: {ask: log_likelihood}
  log_b: {ask: log_likelihood, of: b}
  loss: {ask: log_likelihood, negative: true, given: {sigma: 1}}
  slope: {ask: derivative, of: b}
  in_variance: {ask: derivative, of: sigma^2}
  equation: {ask: equation, of: b}
  formula: {ask: estimator, of: b}
  b: {ask: estimate, of: b}
  variance_formula: {ask: estimator, of: sigma^2}
  variance: {ask: estimate, of: sigma^2}
  sd: {ask: estimate, of: sigma}
  squares: {prompt: Squares?, answer: 'sum((y_i - mle(b)*x_i)^2)'}
  both: {ask: estimate}
"""
X, Y = [30, 32, 35, 38, 41], [372, 391, 440, 465, 514]
XX, XY, YY = (sum(a * b for a, b in zip(u, v, strict=True)) for u, v in ((X, X), (X, Y), (Y, Y)))
B = XY / XX
VARIANCE = (YY - B * XY) / 5
DIE = """
title: Die
data: {c: [3, 5, 12]}
model:
  parameters: {p: {min: 0, max: 1, length: 3, total: 1}}
  likelihood: c ~ multinomial(p)
symbols: {N: {definition: sum(c_i), meaning: the number of rolls}}
text: '{{ c }}'
parts:
  log: {ask: log_likelihood}
  lagrangian: {ask: lagrangian}
  slope: {ask: derivative}
  equation: {ask: equation}
  multiplier: {ask: estimator, of: lambda}
  formula: {ask: estimator}
  numbers: {ask: estimate}
"""
RATE = """
title: Rate
data: {x: [0.31, 0.72, 0.55, 0.94]}
model:
  parameters: {theta: {min: -1}}
  likelihood: (theta + 1)*x_i^theta
symbols: {x: {min: 0, max: 1}}
text: '{{ x }}'
parts:
  L: {ask: likelihood}
  log: {ask: log_likelihood}
  slope: {ask: derivative}
  equation: {ask: equation}
  formula: {ask: estimator}
"""
PARETO = """
title: Pareto
data: {x: [2.2, 2.5, 3.1, 3.88]}
model:
  parameters: {alpha: {min: 0}}
  likelihood: x_i ~ pareto(2, alpha)
text: '{{ x }}'
parts:
  equation: {ask: equation}
"""
# Half the sum of the squares is 101.33.
WIND = """
title: Wind
data: {v: [5.1, 8.4, 10.3]}
model:
  parameters: {s: {min: 0}}
  likelihood: v_i/s^2*exp(-v_i^2/(2*s^2))
text: '{{ v }}'
parts:
  log: {ask: log_likelihood}
  equation: {ask: equation}
"""


def short(value):
    return str(value).strip().split("\n")[0].removeprefix("title: ")[:70]


def summary(result):
    return result.outcome.value, result.score, result.mistake


@pytest.mark.parametrize("spec", [COIN, FISH, DIE, RATE], ids=["coin", "fish", "die", "rate"])
def test_the_key_earns_full_marks(student, spec):
    one = student(spec)
    results = one.marks(**one.key.answers())
    assert {part: r.score for part, r in results.items()} == {p.id: p.points for p in one.key.parts}


@pytest.mark.parametrize(
    ("spec", "part", "typed"),
    [
        (COIN, "L", "theta^D*(1-theta)^(N-D)"),
        (COIN, "L", "C(N,D) θ^D (1-θ)^(N-D)"),
        (COIN, "L", "77520 theta^7 (1-theta)^13"),
        (COIN, "log", "D ln(theta) + (N-D) ln(1-theta) + const"),
        (COIN, "log", "7 ln(theta) + 13 ln(1-theta)"),
        (COIN, "log", "11.3 + 7 ln(theta) + (N-7) ln(1-theta)"),
        (COIN, "log", "D ln(theta) + 13 ln(1-theta)"),
        (COIN, "slope", "(D - N theta)/(theta(1-theta))"),
        (COIN, "slope", "7/theta - 13/(1-theta)"),
        (COIN, "slope", "dL/dθ = D/θ - (N-D)/(1-θ) = 0"),
        (COIN, "equation", "D(1-theta) = (N-D) theta"),
        (COIN, "equation", "7/theta = 13/(1-theta)"),
        (COIN, "formula", r"\hat\theta = \frac{D}{N}"),
        (COIN, "mle", "35%"),
        (COIN, "map_formula", "(D+1)/(N+2)"),
        (COIN, "map", "0.364"),
        (COIN, "loss", "-7 ln(theta) - 13 ln(1-theta)"),
        (COIN, "at", "0.0739"),
        (COIN, "log_at", "-2.60"),
        (COIN, "slope_at", "-12"),
        (COIN, "several", "[0, 0.0739]"),
        (COIN, "odds", "7/13"),
        (COIN, "no_data", "1/2"),
        (FISH, "log", "-N ln(sigma) - sum((y_i - b x_i)^2)/(2 sigma^2)"),
        (FISH, "log", "-5 ln(sigma) - sum((y_i - b x_i)^2)/(2 sigma^2)"),
        (FISH, "log", f"-5 ln(sigma) - ({YY} - {2 * XY} b + {XX} b^2)/(2 sigma^2)"),
        (FISH, "log_b", "-sum((y_i - b x_i)^2)/(2 sigma^2)"),
        (FISH, "loss", "sum((y_i - b x_i)^2)/2"),
        (FISH, "loss", "N ln(sigma) + sum((y_i - b x_i)^2)/(2 sigma^2)"),
        (FISH, "slope", f"({XY} - {XX} b)/sigma^2"),
        (FISH, "in_variance", "-N/(2 sigma^2) + sum((y_i - b x_i)^2)/(2 sigma^4)"),
        (FISH, "equation", "sum(x_i y_i) = b sum(x_i^2)"),
        (FISH, "formula", "b = sum(x_i y_i)/sum(x_i^2)"),
        (FISH, "variance_formula", "sigma^2 = sum((y_i - b x_i)^2)/N"),
        (FISH, "variance_formula", "(sum(y_i^2) - b sum(x_i y_i))/N"),
        (FISH, "variance_formula", "(sum(y_i^2) - sum(x_i y_i)^2/sum(x_i^2))/N"),
        (FISH, "variance", f"{VARIANCE:.3g}"),
        (FISH, "both", f"sigma: {VARIANCE**0.5:.3g}, b: {B:.3g}"),
        (DIE, "log", "3 ln(p_1) + 5 ln(p_2) + 12 ln(p_3)"),
        (DIE, "lagrangian", "sum(c_i ln(p_i)) + lambda (sum(p_i) - 1)"),
        (DIE, "slope", "c_i/p_i + lambda"),
        (DIE, "equation", "c_i = -lambda p_i"),
        (DIE, "multiplier", "-N"),
        (DIE, "formula", "c_i/N"),
        (DIE, "numbers", "[0.15, 0.25, 0.6]"),
        (RATE, "L", "(theta+1)^N prod(x_i)^theta"),
        (RATE, "L", "(theta+1)^4 0.115^theta"),
        (RATE, "log", "4 ln(theta+1) - 2.16 theta"),
        (RATE, "log", "4 ln(theta+1) + theta (ln(0.31) + ln(0.72) + ln(0.55) + ln(0.94))"),
        (RATE, "slope", "4/(theta+1) - 2.159"),
        (RATE, "equation", "4/(theta+1) = 2.16"),
        (FISH, "equation", f"{XY:.3g} = {XX:.3g} b"),
        (RATE, "equation", "theta = 0.852"),
        (RATE, "equation", "4 - 2.16 theta = 2.16"),
        (FISH, "equation", f"b = {B:.3g}"),
        (PARETO, "equation", "4/alpha - 1.42 = 0"),
        (PARETO, "equation", "4/alpha + 2.77 - 4.19 = 0"),
        (WIND, "log", "-6 ln(s) - 101/s^2"),
        (WIND, "equation", "6/s = 203/s^3"),
        (RATE, "formula", "-N/sum(ln(x_i)) - 1"),
    ],
    ids=short,
)
def test_honest_work_earns_full_marks(student, spec, part, typed):
    assert student(spec).last(**{part: typed}).outcome == "correct"


@pytest.mark.parametrize(
    ("spec", "part", "typed", "outcome"),
    [
        (COIN, "log", "ln(theta^D (1-theta)^(N-D))", "invalid"),
        (COIN, "log", "8 ln(theta) + 12 ln(1-theta)", "incorrect"),
        (COIN, "slope", "D - N theta", "incorrect"),
        (COIN, "formula", "7/20", "incorrect"),
        (COIN, "formula", "theta", "invalid"),
        (COIN, "mle", " ", "blank"),
        (FISH, "log", "-sum((y_i - b x_i)^2)/(2 sigma^2)", "incorrect"),
        (FISH, "variance_formula", "sigma^2", "invalid"),
        (RATE, "equation", "4/(theta+1) = 2.17", "incorrect"),
        (RATE, "equation", "theta = 0.86", "incorrect"),
        (RATE, "equation", "(theta - 0.852)(theta - 3) = 0", "incorrect"),
        (PARETO, "equation", "4/alpha - 1.43 = 0", "incorrect"),
        (WIND, "log", "-6 ln(s) - 102/s^2", "incorrect"),
        (DIE, "lagrangian", "sum(c_i ln(p_i))", "incorrect"),
        (DIE, "lagrangian", "sum(c_i ln(p_i)) + lambda sum(p_i)", "incorrect"),
    ],
    ids=short,
)
def test_wrong_work_earns_nothing(student, spec, part, typed, outcome):
    assert summary(student(spec).last(**{part: typed}))[:2] == (outcome, 0)


def test_a_formula_in_symbols_is_not_excused_by_lucky_data(student):
    even = student(COIN.replace("D: 7", "D: 10"))
    assert even.last(log="D ln(theta) + D ln(1-theta)").outcome == "incorrect"
    assert even.last(log="10 ln(theta) + 10 ln(1-theta)").outcome == "correct"


def test_an_estimator_may_have_the_priors_numbers_in_it(student):
    spec = COIN.replace("D: 7}", "D: 7, a: 3, b: 5}").replace(
        "theta*(1 - theta)", "theta ~ beta(a, b)"
    )
    one = student(spec)
    for typed in ("(D + a - 1)/(N + a + b - 2)", "(D + 2)/(N + 6)"):
        assert one.last(map_formula=typed).outcome == "correct"
    assert one.last(map_formula="9/26").outcome == "incorrect"


LETTERS = """
title: Letters
data:
  f: [S, l, l, a, l, l, a]
  s: [a, a, a, n, a, o, n]
  c: [4, 0, 2]
  k: 2
text: '{{ table(f, s) }} {{ c }} {{ k }}'
parts:
  first: {prompt: P(l)?, answer: 'probability(f, "S")'}
  both: {prompt: Joint?, answer: 'joint(s, "a", f, "S")'}
  given: {prompt: Given?, answer: 'conditional(f, "S", s, "a")'}
  smooth: {prompt: Add k?, answer: '(c[1] + k)/(sum(c) + k*len(c))'}
  all: {prompt: All?, answer: 'add_k(c, k)'}
  extra:
    prompt: Total?
    answer: sum(c)
    points: 4
    accept: [sum(c) + 3*k]
    mistakes: {largest: {answer: max(c), message: That is the largest count., credit: 0.25}}
"""


@pytest.mark.parametrize(
    ("spec", "part", "typed", "mistake"),
    [
        (COIN, "map", "0.35", "mle_for_map"),
        (COIN, "map_formula", "D/N", "mle_for_map"),
        (COIN, "mle", "0.65", "tails_for_heads"),
        (COIN, "formula", "1 - D/N", "tails_for_heads"),
        (COIN, "log", "13 ln(theta) + 7 ln(1-theta)", "tails_for_heads"),
        (COIN, "tails", "7", "tails_for_heads"),
        (COIN, "formula", "N/D", "upside_down"),
        (COIN, "slope", "D/theta + (N-D)/(1-theta)", "chain_rule_sign"),
        (COIN, "loss", "D ln(theta) + (N-D) ln(1-theta)", "lost_sign"),
        (COIN, "log_at", "2.60", "lost_sign"),
        (COIN, "log_at", "-1.13", "base_10"),
        (COIN, "log", "D log10(theta) + (N-D) log10(1-theta)", "base_10"),
        (COIN, "log_at", "0.0739", "likelihood_for_log"),
        (COIN, "log", "theta^D (1-theta)^(N-D)", "likelihood_for_log"),
        (COIN, "L", "D ln(theta) + (N-D) ln(1-theta)", "log_for_likelihood"),
        (COIN, "at", "0.5^20", "no_coefficient"),
        (FISH, "variance", f"{VARIANCE * 5 / 4:.3g}", "n_minus_1"),
        (FISH, "sd", f"{(VARIANCE * 5 / 4) ** 0.5:.3g}", "n_minus_1"),
        (FISH, "variance_formula", "sum((y_i - b x_i)^2)/(N-1)", "n_minus_1"),
        (FISH, "sd", f"{VARIANCE:.3g}", "variance_for_sd"),
        (FISH, "variance", f"{VARIANCE**0.5:.3g}", "sd_for_variance"),
        (LETTERS, "given", "1/7", "joint_for_conditional"),
        (LETTERS, "given", "1", "condition_reversed"),
        (LETTERS, "smooth", "1", "smoothing_without_kv"),
        (LETTERS, "all", "[1, 2/6, 4/6]", "smoothing_without_kv"),
    ],
    ids=short,
)
def test_a_usual_mistake_is_named(student, spec, part, typed, mistake):
    assert summary(student(spec).last(**{part: typed})) == ("incorrect", 0, mistake)


def test_an_authors_mistake_earns_its_credit(student):
    result = student(LETTERS).last(extra="4")
    assert summary(result) == ("incorrect", 1, "largest")
    assert result.message == "That is the largest count."


def test_another_accepted_answer_earns_full_marks(student):
    assert summary(student(LETTERS).last(extra="12")) == ("correct", 4, None)


WRONG_LOG = "D ln(theta) + N ln(1-theta)"


@pytest.mark.parametrize(
    ("spec", "answers"),
    [
        (COIN, {"L": "theta^D (1-theta)^N", "log": WRONG_LOG}),
        (COIN, {"L": "theta^D (1-theta)^N", "formula": "D/(N+D)"}),
        (COIN, {"log": WRONG_LOG, "slope": "D/theta - N/(1-theta)"}),
        (COIN, {"log": WRONG_LOG, "slope": "7/theta - 20/(1-theta)"}),
        (COIN, {"log": "7 ln(theta) + 20 ln(1-theta)", "slope": "7/theta - 20/(1-theta)"}),
        (COIN, {"slope": "13/theta - 7/(1-theta)", "formula": "(N-D)/N"}),
        (COIN, {"slope": "D/theta + (N-D)/(1-theta)", "equation": "D/theta = -(N-D)/(1-theta)"}),
        (COIN, {"log": WRONG_LOG, "log_at": "27 ln(0.5)"}),
        (COIN, {"slope": "D/theta - N/(1-theta)", "equation": "D/theta = N/(1-theta)"}),
        (COIN, {"slope": "D/theta - N/(1-theta)", "formula": "D/(N+D)"}),
        (COIN, {"equation": "D/theta = N/(1-theta)", "formula": "D/(N+D)"}),
        (COIN, {"formula": "D/(N+D)", "mle": "0.259"}),
        (COIN, {"log": WRONG_LOG, "mle": "0.259"}),
        (FISH, {"slope": "sum(y_i - 2 b x_i)", "b": f"{sum(Y) / sum(X) / 2:.3g}"}),
        (COIN, {"map_formula": "(D+1)/(N+3)", "no_data": "1/3"}),
        (COIN, {"mle": "0.4", "odds": "0.667"}),
        (COIN, {"at": "0.05", "log_at": "-3.00"}),
        (FISH, {"formula": "sum(y_i)/sum(x_i) + 1", "b": f"{sum(Y) / sum(X) + 1:.3g}"}),
        (FISH, {"slope": "sum(y_i - b x_i)/sigma^2", "formula": "mean(y)/mean(x)"}),
        (FISH, {"b": "12", "variance": f"{(YY - 24 * XY + 144 * XX) / 5:.3g}"}),
        (
            FISH,
            {"formula": "sum(y_i)/sum(x_i)", "variance_formula": "sum((y_i - x_i ybar/xbar)^2)/N"},
        ),
        (FISH, {"variance": "49", "sd": "7"}),
        (
            DIE,
            {"lagrangian": "sum(c_i ln(p_i)) - lambda (sum(p_i) - 1)", "slope": "c_i/p_i - lambda"},
        ),
        (DIE, {"formula": "(c_i + 1)/N", "numbers": "[0.2, 0.3, 0.65]"}),
    ],
    ids=short,
)
def test_right_work_from_a_wrong_answer_earns_half(student, spec, answers):
    result = student(spec).last(**answers)
    assert (result.outcome, result.score) == ("follows", 0.5)


@pytest.mark.parametrize(
    "answers",
    [
        {"log": "0", "slope": "0"},
        {"log": "D", "slope": "0"},
        {"log": "theta", "slope": "1"},
        {"log": "D theta", "slope": "D"},
        {"log": "ln(theta)", "slope": "1/theta"},
        {"log": "(D - D) ln(theta)", "slope": "0"},
        {"log": "theta - theta + 3", "slope": "0"},
        {"slope": "0", "formula": "D"},
        {"slope": "theta", "formula": "0"},
        {"slope": "theta - D", "formula": "D"},
        {"slope": "D/theta + (N-D)/(1-theta)", "equation": "1 = 0"},
        {"formula": "0", "mle": "0"},
        {"formula": "1/2", "mle": "0.5"},
        {"formula": "D", "mle": "7"},
        {"formula": "D - D", "mle": "0"},
        {"formula": "N/N", "mle": "1"},
        {"slope": "D/(theta - 0.6) + N/100", "mle": "0.6001"},
        {"log": WRONG_LOG, "mle": "0.27"},
        {"mle": "0", "odds": "0"},
        {"log": WRONG_LOG, "slope": "D/theta"},
        {"formula": "D/(N+D)", "mle": "0.3"},
    ],
    ids=str,
)
def test_trivial_or_unrelated_work_earns_nothing(student, answers):
    assert student(COIN).last(**answers).score == 0


def test_work_from_own_numbers_follows_only_for_those_data(student):
    spec = COIN.replace("{N: 20, D: 7}", "{N: 20, D: '~ integers(2, 9)'}")
    for name in "abcdefghijklmnopqrstuvwxyz":
        one = student(spec, name)
        result = one.last(slope="13/theta - 7/(1-theta)", formula="(N-D)/N")
        assert (result.outcome == "follows") == (one.key.variant.values["D"] == 7)


def test_the_share_for_following_is_the_authors_and_is_stated(student):
    one = student(COIN + "follow_through: 0.75\n")
    assert one.last(formula="D/(N+D)", mle="0.259").score == 0.75
    assert "earns 75% of the marks" in one.reads("log")
    assert "earns" not in one.reads("L")


@pytest.mark.parametrize("kept", [3, 4])
@pytest.mark.parametrize(
    "squares",
    [
        lambda b: sum((y - b * x) ** 2 for x, y in zip(X, Y, strict=True)),
        lambda b: YY - b * XY,
        lambda b: YY - b * b * XX,
    ],
)
def test_every_honest_route_from_a_rounded_slope_earns_full_marks(student, squares, kept):
    total = squares(float(f"{B:.{kept}g}"))
    answers = {"b": f"{B:.3g}", "variance": f"{total / 5:.3g}", "squares": f"{total:.3g}"}
    results = student(FISH).marks(**answers)
    assert [results[part].outcome for part in answers] == ["correct"] * 3


def test_a_rounded_slope_excuses_no_other_error(student):
    one = student(FISH)
    assert one.last(b=f"{B:.3g}", variance=f"{VARIANCE * 1.1:.3g}").score == 0
    from_rounded = (YY - round(B, 1) * XY) / 5
    assert one.last(b=f"{B:.9g}", variance=f"{from_rounded:.3g}").score == 0


LINE = (
    FISH.split("model")[0]
    + """
model:
  parameters: {a: {}, b: {}, sigma: {min: 0}}
  likelihood: y_i ~ normal(a + b*x_i, sigma)
text: '{{ table(x, y) }}'
parts:
  b: {ask: estimate, of: b}
  a: {ask: estimate, of: a}
  predicted: {prompt: At 2 cm?, answer: mle(a) + 2*mle(b)}
  variance: {ask: estimate, of: sigma^2}
"""
)


def test_an_intercept_from_a_rounded_slope_earns_full_marks(student):
    x, y = sum(X) / 5, sum(Y) / 5
    b = round((XY - 5 * x * y) / (XX - 5 * x * x), 1)
    a = float(f"{y - b * x:.3g}")
    variance = (YY - 5 * y * y - b * (XY - 5 * x * y)) / 5
    answers = {
        "b": str(b),
        "a": str(a),
        "predicted": f"{a + 2 * b:.3g}",
        "variance": f"{variance:.3g}",
    }
    assert {result.outcome for result in student(LINE).marks(**answers).values()} == {"correct"}


def test_arithmetic_on_rounded_answers_earns_full_marks_whatever_the_specs_formula(student):
    one = student("""
        title: Rare
        data: {N: 30, D: 29}
        text: '{{ D }} of {{ N }}'
        parts:
          heads: {prompt: Heads?, answer: D/N}
          tails: {prompt: Tails?, answer: (N - D)/N}
    """)
    assert one.last(heads="0.967", tails="0.033").outcome == "correct"
    assert one.last(heads="29/30", tails="0.033").outcome == "incorrect"


def test_an_earlier_answer_is_recognised_however_the_spec_writes_it(student):
    spec = FISH.replace("- mle(b)*x_i", "- x_i*(mean(y_j*x_j)/mean(x_j^2))")
    assert student(spec).last(b=f"{B:.3g}", squares=f"{YY - round(B, 1) * XY:.3g}").score == 1
    wrong = sum((y - 12 * x) ** 2 for x, y in zip(X, Y, strict=True))
    assert student(spec).last(b="12", squares=str(wrong)).outcome == "follows"


def test_a_variance_by_the_calculator_formula_from_a_rounded_mean_earns_full_marks(student):
    one = student("""
        title: Heights
        data: {x: [171.2, 168.9, 175.4]}
        model: {parameters: {mu: {}, v: {min: 0}}, likelihood: 'x_i ~ normal(mu, variance=v)'}
        parts: {mean: {ask: estimate, of: mu}, v: {ask: estimate, of: v}}
    """)
    mean_square = (171.2**2 + 168.9**2 + 175.4**2) / 3
    assert one.last(mean="171.8", v=f"{mean_square - 171.8**2:.3g}").outcome == "correct"
    assert one.last(mean="171.8", v="12").outcome == "incorrect"


def test_the_same_wrong_number_twice_earns_nothing(student):
    one = student(COIN + "  again: {prompt: The share?, answer: D/N}\n")
    assert one.last(mle="0.9", again="0.9").score == 0


@pytest.mark.parametrize(
    "data", ["{D: 7, T: 13, N: D + T}", "{N: 20, D: 7, T: N - D}"], ids=["a total", "a remainder"]
)
def test_symbols_keep_the_relations_that_the_data_give_them(student, data):
    one = student(COIN.replace("{N: 20, D: 7}", data) + "symbols: {T: the number of tails}\n")
    answers = {
        "log": "D ln(theta) + T ln(1-theta)",
        "slope": "7/theta - T/(1-theta)",
        "formula": "D/(D+T)",
    }
    assert [one.marks(**answers)[part].outcome for part in answers] == ["correct"] * 3
    assert one.last(formula="D/T").outcome == "incorrect"


def test_a_short_option_may_be_typed_out(student):
    spec = "title: T\nparts: {fish: {prompt: Which?, choices: [cod, bass, ling], answer: bass}}"
    outcomes = [student(spec).last(fish=typed).outcome for typed in ("Bass", "cod", "eel")]
    assert outcomes == ["correct", "incorrect", "invalid"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_mark_does_not_depend_on_who_was_marked_before(student, order):
    spec = f"""
    title: A constant near an eighth, marked in the order {order}
    parts:
      scaled: {{prompt: Scale it., kind: expression, answer: x/8.001, symbols: {{x: {{}}}}}}
    """
    expected = [("0.125*x", "correct"), ("⅛*x", "incorrect"), ("0.12500*x", "incorrect")]
    for typed, outcome in expected[::order]:
        assert student(spec).last(scaled=typed).outcome == outcome


@pytest.mark.parametrize(
    "log",
    [
        "-sum((y_i - b*x_i)^2)*sum(b, j)",
        "-sum((y_i - b*x_i)^2) + sum(sum(b, i=1..N))",
        "-sum((y_i - b*x_i)^2)*b + sum(N*b, i=1..b)",
    ],
)
def test_odd_sums_in_an_earlier_step_cost_only_their_marks(student, log):
    marks = student(FISH).marks(log=log, slope="sum(x_i) + prod(N, i=1..b)", formula="ln(y_i)")
    assert [marks[part].outcome for part in ("log", "slope", "formula")] == ["incorrect"] * 3


def test_a_step_that_has_lost_one_of_its_sums_is_still_followed(student):
    log = "-(sum(y_i^2) - 2*b*x_i*y_i + b^2*sum(x_i^2))/(2*sigma^2)"
    result = student(FISH).last(log=log, slope="(x_i*y_i - b*sum(x_i^2))/sigma^2")
    assert result.outcome == "follows"


def test_a_step_too_costly_to_work_out_is_not_followed(student):
    factor = "sum(floor(abs(y_k)*x_j), k)"
    log, slope = f"-sum((y_i - b*x_i)^2)*{factor}", f"2*sum(x_i*(y_i - b*x_i))*{factor}"
    assert student(FISH).last(log=log, slope=slope).outcome == "incorrect"
