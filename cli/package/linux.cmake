# Builds for Linux on x86-64, which is the machine's own system and needs no settings.
