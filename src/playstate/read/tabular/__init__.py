"""Any table as clean, typed columns, however it was saved."""
