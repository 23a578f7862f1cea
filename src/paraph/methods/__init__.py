"""The ways of scoring a signature. `registry` finds one by its name."""
