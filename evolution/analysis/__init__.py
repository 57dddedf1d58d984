"""Which factors account for fitness, in a run or in a FactorScores.csv. See docs/analysis.md."""

from evolution.analysis.findings import Analysis, AnalysisError
from evolution.analysis.scores import FactorScores, read_factor_scores
from evolution.analysis.sources import analyze, factor_scores

__all__ = ["Analysis", "AnalysisError", "FactorScores", "analyze", "factor_scores", "read_factor_scores"]
