"""The work done once an exercise: estimators, prompts and usual mistakes."""
