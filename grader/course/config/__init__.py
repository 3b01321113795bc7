"""What the instructor writes: `course.yaml`, the roster, deadlines and adjustments."""
