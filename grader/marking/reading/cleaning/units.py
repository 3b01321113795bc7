"""Units of measure, and the ways in which each is spelt."""

_PREFIXES = {"": "", "k": "kilo", "c": "centi", "m": "milli", "μ": "micro", "n": "nano"}
_METRIC = {
    "g": "gram gramme gm",
    "m": "metre meter",
    "s": "second sec",
    "l": "litre liter",
    "J": "joule",
    "W": "watt",
    "V": "volt",
    "N": "newton",
    "Pa": "pascal",
    "Hz": "hertz",
    "mol": "mole",
}
_OTHERS = (
    "min minute mins",
    "h hour hr",
    "day",
    "week wk",
    "month mo mth",
    "year yr",
    "tonne",
    "ton",
    "lb pound £ gbp",
    "oz ounce",
    "inch inches",
    "ft foot feet",
    "yd yard",
    "mi mile",
    "mph",
    "kph",
    "ha hectare",
    "acre",
    "° degree deg",
    "°C celsius centigrade",
    "°F fahrenheit",
    "K kelvin",
    "rad radian",
    "bit shannon",
    "nat",
    "byte",
    "$ dollar usd",
    "€ euro eur",
    "cent",
    "penny pence",
    "kcal kilocalorie",
    "cal calorie",
    "% percent",
)
_SPELLINGS = {
    **{
        spelling: short + symbol
        for symbol, words in _METRIC.items()
        for short, long in _PREFIXES.items()
        for spelling in (short + symbol, *(long + word for word in words.split()))
    },
    **{spelling: line.split()[0] for line in _OTHERS for spelling in line.split()},
    "L": "l",
    "mL": "ml",
    "kilo": "kg",
    "ug": "μg",
    "um": "μm",
    "msec": "ms",
}


def unit_named(word: str) -> str | None:
    """The unit's symbol. Case matters in a word of one or two letters: `M` is not `m`."""
    word = word.removeprefix("\\")
    if word in _SPELLINGS or len(word) <= 1:
        return _SPELLINGS.get(word)
    folded = word.lower() if len(word) > 2 or word[0] != "M" else word
    return _SPELLINGS.get(folded) or (
        _SPELLINGS.get(folded[:-1])
        if folded[2:] and folded[-1] == "s" and folded != "has"
        else None
    )
