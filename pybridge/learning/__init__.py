"""Agents that decide by their own neural networks, after Jäger and Reisinger (2022), in any NetLogo model."""

from pybridge.learning.agents import TrainedAgents, load_agents
from pybridge.learning.learner import Progress, learn
from pybridge.learning.optimiser import StrictOptimisers, optimise
from pybridge.learning.results import observed_responses, summarise_groups, write_results
from pybridge.learning.storage import free_folder, is_saved
from pybridge.learning.study import Group, LearningStudy, load_study
from pybridge.learning.utility import Outcomes, social_utility

__all__ = [
    "Group",
    "LearningStudy",
    "Outcomes",
    "Progress",
    "StrictOptimisers",
    "TrainedAgents",
    "free_folder",
    "is_saved",
    "learn",
    "load_agents",
    "load_study",
    "observed_responses",
    "optimise",
    "social_utility",
    "summarise_groups",
    "write_results",
]
