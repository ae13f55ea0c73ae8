"""Ship designs, the starter catalog, rosters and names."""
