"""The asks about an estimator's precision, about tests and about steps towards a maximum."""

from grader.exercise.asks.frequentist.criteria import AicAsk, BicAsk
from grader.exercise.asks.frequentist.hypothesis import LikelihoodRatioAsk, PValueAsk
from grader.exercise.asks.frequentist.information import CramerRaoAsk, FisherInformationAsk
from grader.exercise.asks.frequentist.interval import ConfidenceIntervalAsk
from grader.exercise.asks.frequentist.risk import BiasAsk, MseAsk, VarianceAsk
from grader.exercise.asks.frequentist.standard_error import StandardErrorAsk
from grader.exercise.asks.frequentist.steps import GradientStepAsk, NewtonStepAsk

ASKS = (
    FisherInformationAsk,
    CramerRaoAsk,
    BiasAsk,
    VarianceAsk,
    MseAsk,
    StandardErrorAsk,
    ConfidenceIntervalAsk,
    LikelihoodRatioAsk,
    PValueAsk,
    AicAsk,
    BicAsk,
    GradientStepAsk,
    NewtonStepAsk,
)
