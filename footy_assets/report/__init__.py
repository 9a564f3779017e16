"""The static report, and the scouting figures that it shares with `footy scout`."""
