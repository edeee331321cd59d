"""Where rows and a network's answers lie: on a plane, in a cube, or in hidden space."""
