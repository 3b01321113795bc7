"""What the course's commands share with its server: the tokens, the database and collecting."""
