"""The asks about the whole posterior."""

from grader.exercise.asks.bayes.distribution import PosteriorAsk, PosteriorDistributionAsk
from grader.exercise.asks.bayes.interval import CredibleIntervalAsk
from grader.exercise.asks.bayes.marginal_likelihood import MarginalLikelihoodAsk
from grader.exercise.asks.bayes.moments import PosteriorMeanAsk, PosteriorVarianceAsk
from grader.exercise.asks.bayes.predictive import PredictiveAsk

ASKS = (
    PosteriorAsk,
    PosteriorDistributionAsk,
    PosteriorMeanAsk,
    PosteriorVarianceAsk,
    CredibleIntervalAsk,
    PredictiveAsk,
    MarginalLikelihoodAsk,
)
