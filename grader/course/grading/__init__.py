"""From the record to marks, and the gate that they leave by."""
