"""The signals of a pen: timing, resampling, drawing and fingerprints."""
