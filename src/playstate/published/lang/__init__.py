"""Ball status as Lang, Wild, Isenko and Link (2022) find it."""
