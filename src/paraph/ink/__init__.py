"""What is computed from a signature's ink: resampling, time functions, checks and synthesis."""
