"""What every package uses: errors, progress, threads, limits, validation, saving and compiling."""
