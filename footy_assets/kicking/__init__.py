"""Place kicks: the field goal model and kicker ratings."""
