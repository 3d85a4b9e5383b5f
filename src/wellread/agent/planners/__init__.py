"""Planners choose what to do next. The loop does it, or refuses."""

from wellread.agent.planners.moves import Planner

__all__ = ["Planner"]
