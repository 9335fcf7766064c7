"""Every figure that users read, each derived once: time, running, goals and data quality."""
