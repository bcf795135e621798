"""What all prototype models run on: couplings, epochs, schedules and the search for winners."""
