"""From loose positions, in a tracking table or from any other reader, to a Match."""
