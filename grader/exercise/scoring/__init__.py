"""Marks and feedback for one student's answers, with follow-through."""
