"""Expectations over the data that a model could give: as formulas, by quadrature, by simulation."""
