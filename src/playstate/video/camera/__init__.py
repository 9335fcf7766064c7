"""Where the camera stands and looks, found from the painted lines."""
