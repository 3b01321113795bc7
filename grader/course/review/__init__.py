"""What needs a person: the queue, the markers' spreadsheet, and their decisions."""
