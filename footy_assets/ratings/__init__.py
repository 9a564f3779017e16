"""Ratings of passers, players and teams from play-by-play, wins above replacement, and passer projections."""
