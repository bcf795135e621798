"""What all prototype models share: neighbourhood rules, epochs, schedules and assignment."""
