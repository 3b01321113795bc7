"""The work done once an exercise: estimators, symbols, guides and routes for follow-through."""
